"""Readers propose, and this disposes: a draft becomes a claim only if its evidence is in the record."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC

from nightwiki.model.claim import Assertion, Citation, Claim, Draft, Quote, Reading, Refused
from nightwiki.model.cleaning import clean_text
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.passage import Passage
from nightwiki.model.people import name_key
from nightwiki.model.remit import REMIT_FILE, Remit
from nightwiki.model.value import Value
from nightwiki.reading.excerpt import Excerpt
from nightwiki.reading.joining import join_across_edits
from nightwiki.reading.quoting import BARE, locate, widen
from nightwiki.reading.remit_lines import ignored_as
from nightwiki.values import Clock, derivable

CONTEXT = 700
_UNSPACED = re.compile("[\u0e00-\u11ff\u1780-\u17ff\u3040-\u9fff]")
"""Scripts, as `name_key` gives them, in which a name runs on into the words beside it."""
_Span = tuple[int, int, int]
"""A part, and the start and end within its text."""


@dataclass
class Checked:
    claims: list[Claim] = field(default_factory=list)
    refused: dict[str, list[Refused]] = field(default_factory=lambda: defaultdict(list))
    """By record key."""
    dropped: int = 0
    """Drafts whose quote or value was not in the record."""


def check_readings(readings: Iterable[tuple[Excerpt, Reading]], members: Container[str]) -> Checked:
    """The claims of one unit. Its excerpts come in the order in which they began."""
    checked = Checked()
    for excerpt, reading in readings:
        parts = excerpt.passage.parts
        for draft in reading.drafts:
            outcome = _check(excerpt, draft)
            if isinstance(outcome, Claim):
                checked.claims.append(_owned(outcome, members))
            elif outcome:
                checked.dropped += 1
                index = draft.quote.part if 0 <= draft.quote.part < len(parts) else -1
                checked.refused[parts[index].record].append(Refused(_line(draft.quote.text), "not supported", outcome))
        for rejection in reading.rejections:
            index = rejection.quote.part
            if 0 <= index < len(parts) and not parts[index].background and excerpt.origins[index].until is None:
                # What is personal is not repeated, even to say that it was left out.
                span = None if rejection.test == "personal" else locate(rejection.quote.text, parts[index].text)
                quote = parts[index].text[slice(*span)] if span else ""
                checked.refused[parts[index].record].append(Refused(quote, rejection.test, _line(rejection.reason)))
    checked.claims = _named(join_across_edits(checked.claims))
    return checked


def without_ignored(checked: Checked, remit: Remit) -> Checked:
    kept = []
    for claim in checked.claims:
        says, citation = claim.says, claim.citation
        if line := ignored_as(
            remit, "\n".join((says.subject, says.question, says.statement, citation.quote, citation.place))
        ):
            checked.refused[citation.record].append(
                Refused(citation.quote, "not useful", f"{REMIT_FILE} ignores {line}")
            )
        else:
            kept.append(claim)
    return replace(checked, claims=kept)


def _check(excerpt: Excerpt, draft: Draft) -> Claim | str | None:
    """The claim, or why it was dropped, or nothing where another passage answers for it."""
    passage = excerpt.passage
    spans = [span for quote in (draft.quote, *draft.support) if (span := _find(passage, quote))]
    if len(spans) <= len(draft.support):
        return "the quote is not in the record"
    if all(passage.parts[index].background for index, _, _ in spans):
        return None
    value = _derived(draft.says.value, passage, spans)
    if value is None:
        return f"the value {_line(draft.says.value.text, 80)} does not follow from the quote"
    index, start, end = spans[0]
    origins = [excerpt.origins[index] for index, _, _ in spans]
    text, origin = passage.parts[index].text, origins[0]
    shown = (index, widen(text, start) if end - start < BARE else start, end)
    line_end = text.find("\n", end)
    citation = _cite(excerpt, shown)
    support = tuple(_cite(excerpt, span) for span in dict.fromkeys(spans[1:]) if span != spans[0])
    if draft.says.stance != "states" and not draft.says.work:
        replies = (each.author for each in support if each.at > citation.at and each.author != citation.author)
        citation = replace(citation, agreed_by=next(replies, None))
    return Claim(
        id="",
        says=_tidy(draft.says, value),
        citation=citation,
        kind=origin.latest.kind,
        living=origin.living,
        since=max(each.since for each in origins).astimezone(UTC),
        until=min((each.until for each in origins if each.until), default=None),
        support=support,
        container=passage.container,
        title=passage.title,
        headings=passage.headings,
        thread=excerpt.thread,
        line=text[max(text.rfind("\n", 0, start) + 1, start - CONTEXT) : line_end if line_end >= 0 else None][:1500],
        context=_context(passage, spans[0]),
        editor=origin.latest.author if origin.living else None,
        edited=origin.latest.at if origin.living else None,
        closed=origin.closed,
    )


def _owned(claim: Claim, members: Container[str]) -> Claim:
    """A unit stores only its own records' claims, so a proposal from the thread above goes under the reply to it."""
    cited = (claim.citation, *claim.support)
    own = next(citation for citation in cited if citation.record in members)
    return replace(claim, citation=own, support=tuple(citation for citation in cited if citation is not own))


def _find(passage: Passage, quote: Quote) -> _Span | None:
    # A model may number the part wrongly. The quote then decides, if it stands in one part only.
    if 0 <= quote.part < len(passage.parts) and (span := locate(quote.text, passage.parts[quote.part].text)):
        return quote.part, *span
    found = [(index, *span) for index, part in enumerate(passage.parts) if (span := locate(quote.text, part.text))]
    return found[0] if len(found) == 1 else None


def _derived(value: Value, passage: Passage, spans: list[_Span]) -> Value | None:
    parts = passage.parts
    if value.type != "person":
        evidence = [(parts[i].text[start:end], Clock(parts[i].at, passage.date_order)) for i, start, end in spans]
        return value if derivable(value, evidence) else None
    wanted = name_key(value.text)
    person = next((p for p in passage.people if wanted in p.aliases), None)
    spellings = person.aliases if person else (wanted, *wanted.split()[:1])
    # "I" and "you" name someone who is speaking, not someone in the quote.
    speakers = [part.author or "" for part in parts] if parts[0].kind == "message" else [parts[0].author or ""]
    words = f" {name_key(' '.join([*(parts[i].text for i, _, _ in spans), *speakers]))} "
    if not any(
        spelling and (spelling if _UNSPACED.search(spelling) else f" {spelling} ") in words for spelling in spellings
    ):
        return None
    name = person.name if person else value.text
    return Value("person", name_key(name), name)


def _cite(excerpt: Excerpt, span: _Span) -> Citation:
    index, start, end = span
    part, origin = excerpt.passage.parts[index], excerpt.origins[index]
    record = origin.latest
    anchor = next((record.anchors[name] for name in reversed(excerpt.passage.headings) if name in record.anchors), None)
    at = origin.since.astimezone(UTC)
    quote = part.text[start:end]
    return Citation(record.key, record.source, record.id, anchor or record.url, part.author, at, quote, origin.place)


def _context(passage: Passage, span: _Span) -> str:
    index, start, end = span
    parts = passage.parts
    own = parts[index].text[max(0, start - CONTEXT) : end + CONTEXT]
    if len(parts) == 1:
        return own
    near = sorted({0, *range(max(0, index - 3), min(len(parts), index + 5))})
    return "\n".join(
        (f"{parts[i].author or 'someone'}: " if parts[i].kind == "message" else "")
        + (own if i == index else parts[i].text[:300])
        for i in near
    )


def _tidy(says: Assertion, value: Value) -> Assertion:
    return replace(
        says,
        subject=_line(says.subject, 80),
        question=_line(says.question),
        statement=_line(says.statement, 500),
        headline=says.headline and _line(says.headline),
        qualifiers=tuple(_line(qualifier, 80) for qualifier in says.qualifiers),
        value=replace(value, text=_line(value.text)),
    )


def _line(text: str, limit: int = 300) -> str:
    text = " ".join(clean_text(text).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _named(claims: list[Claim]) -> list[Claim]:
    seen: Counter[str] = Counter()
    named = []
    for claim in claims:
        says = claim.says
        name = fingerprint(
            claim.citation.record, claim.since, claim.citation.quote, says.value.key, says.pool, says.gist
        )
        seen[name] += 1
        named.append(replace(claim, id=name if seen[name] == 1 else fingerprint(name, seen[name])))
    return named
