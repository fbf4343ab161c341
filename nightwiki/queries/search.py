"""Search: facts first, then passages. Only the search itself is embedded, so a running process answers at once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.home import Home
from nightwiki.ledger.fulltext import search_terms
from nightwiki.ledger.versions import load_latest
from nightwiki.model.claim import Citation
from nightwiki.model.fact import Fact
from nightwiki.queries.asking import Asking
from nightwiki.queries.candidates import gather
from nightwiki.queries.cautions import Standing
from nightwiki.queries.filters import NO_FILTERS, Filters
from nightwiki.queries.meanings import Meanings
from nightwiki.queries.narrowing import Narrowing
from nightwiki.queries.results import Result, result_json
from nightwiki.queries.scoring import Scored, fit_of_fact, relevance_of_fact, score_fact, score_passages
from nightwiki.queries.snippets import overlap
from nightwiki.values import Clock

__all__ = ["Result", "result_json", "search"]

CANDIDATES = 40
SPARE = 5
"""Facts and passages looked at beyond the limit, since some turn out to be repeats or no longer current."""
FLOOR = 0.15
"""The least score of a result that shares no word with the search."""
RELATED, STRONG = 0.5, 0.7
"""The share of the best score that a fact needs to be a result, and to be one ahead of passages."""
LENT = 0.9
"""The share of a passage's score that goes to the fact it speaks of."""
ECHOED = 3
"""How many of the best facts have their old answers looked for in passages."""
PAST = 0.7
NEW_WORDS = 0.25
"""How much more of the search a passage must hold than a fact's quote in it, to be shown beside the fact."""


def search(home: Home, text: str, limit: int = 10, filters: Filters = NO_FILTERS) -> list[Result]:
    with home.ledger.read() as connection:
        narrowing = Narrowing(connection, home.settings, filters)
        if not (terms := search_terms(text)):
            return []
        meanings = Meanings(connection, text, home.embeddings)
        stated, said = gather(connection, terms, meanings, narrowing, max(CANDIDATES, limit + SPARE))
        asking = Asking(text, terms, [f"{entry.context} {entry.text}" for entry in (*stated, *said)])
        found = [each for each in score_passages(asking, said) if each.score >= FLOOR or asking.covered(each.snippet)]
        cited = _cite(connection, found[: limit + SPARE])
        relevance = {entry.holder: relevance_of_fact(asking, entry) for entry in stated}
        room = max(limit // 2, limit - len(cited)) + SPARE
        standing = Standing(connection, nlargest(room, sorted(relevance), key=relevance.__getitem__), cited)
        scored = _score_facts(asking, standing, relevance, cited)
        best = max([*(score for score, fact in scored if narrowing.admits(fact)), *cited.values()], default=0)
        related = [(score, fact) for score, fact in scored if score >= max(FLOOR, RELATED * best)]
        facts = [
            Result("fact", fact.statement, fact.citations, fact, standing.of_fact(fact))
            for score, fact in related
            if narrowing.admits(fact) and (score >= STRONG * best or not cited)
        ]
        passages = {Result("passage", c.quote, (c,), None, standing.of_passage(c)): score for c, score in cited.items()}
    nearby = [fact for _, fact in related[:ECHOED]]
    chosen = [_with_echoes(each, standing, nearby, home.settings) for each in _choose(asking, facts, passages, limit)]
    return sorted(chosen, key=lambda result: (result.kind == "passage", result.past))


def _with_echoes(result: Result, standing: Standing, nearby: Sequence[Fact], settings: Settings) -> Result:
    if result.fact or result.cautions:
        return result
    passage = result.citations[0]
    clock = Clock(passage.at.astimezone(settings.zone), settings.date_order)
    return replace(result, cautions=standing.of_echoes(passage, clock, nearby))


def _score_facts(
    asking: Asking, standing: Standing, relevance: Mapping[str, float], passages: Mapping[Citation, float]
) -> list[tuple[float, Fact]]:
    """Best first."""
    scores = {name: score_fact(asking, fact, relevance.get(name, 0)) for name, fact in standing.facts.items()}
    # Whoever looks for an old answer, or for one side of a dispute, needs the fact.
    for passage, score in passages.items():
        for fact in standing.spoken_of(passage) if asking.covered(passage.quote) else ():
            scores[fact.id] = max(scores[fact.id], score * LENT * fit_of_fact(asking, fact))
    return [(scores[name], standing.facts[name]) for name in sorted(scores, key=lambda name: (-scores[name], name))]


def _choose(asking: Asking, facts: Sequence[Result], scores: Mapping[Result, float], limit: int) -> list[Result]:
    ranked = sorted(scores, key=lambda passage: -scores[passage] * (PAST if passage.past else 1))
    # Facts come first, so they must leave room for the passage that has the answer.
    shown = list(facts[: max(1, limit // 2)])
    passages = [passage for passage in ranked if not _repeats(asking, passage, shown)][: limit - len(shown)]
    shown = list(facts[: limit - len(passages)])
    return shown + [passage for passage in passages if not _repeats(asking, passage, shown)]


def _repeats(asking: Asking, passage: Result, facts: Sequence[Result]) -> bool:
    cited = (each.quote for fact in facts for each in fact.citations if each.record == passage.citations[0].record)
    quotes = "\n".join(quote for quote in cited if overlap(quote, passage.text))
    return bool(quotes) and asking.covered(passage.text) <= asking.covered(quotes) + NEW_WORDS


def _cite(connection: sa.Connection, scored: Sequence[Scored]) -> dict[Citation, float]:
    records = load_latest(connection, {each.record for each in scored})
    cited: dict[Citation, float] = {}
    for each in scored:
        if record := records.get(each.record):
            place = record.title or record.container or record.source
            about = (record.key, record.source, record.id, record.url, record.author, record.at)
            cited.setdefault(Citation(*about, each.snippet, place), each.score)
    return cited
