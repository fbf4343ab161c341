"""The context for a task: what applies to it, and nothing that belongs to neighbouring work."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.entries import entry_vectors, list_entries, list_skills, load_entries
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import fit
from nightwiki.memory.access import Access
from nightwiki.memory.guides import Guide, allows_skill, policies, skill_path, written_skills
from nightwiki.memory.items import Item, entry_item, one_line
from nightwiki.memory.leads import leads
from nightwiki.memory.nearness import Meanings, nearest
from nightwiki.memory.outcomes import merit
from nightwiki.memory.wiki_items import search_wiki
from nightwiki.memory.works import FITS, LEAST_COSINE, weigh, work_chances
from nightwiki.model.entry import Entry, Skill
from nightwiki.model.scope import Scope
from nightwiki.queries.filters import NO_FILTERS
from nightwiki.reading.embedding import embedder
from nightwiki.reading.local.words import content_words, stem

CANDIDATES = {"rule": 24, "fact": 10, "episode": 12}
MOST_EPISODES, MOST_PASSAGES = 2, 3
FROM_THE_WIKI = 10
NEAR_ENOUGH = {"fact": 0.35, "passage": 0.45}
"""A search gives its best even where that is poor. A context takes only what is this near the task in meaning."""
_NEAREST_FIRST = ("user", "agent", "shared")
_CURRENT = schema.entries.c.status == "current"


def applying(access: Access, request: str, trigger: str) -> list[Item]:
    """Within each kind, what matters most comes first."""
    about = " ".join(filter(None, (request, trigger.replace("_", " "))))
    with access.home.ledger.read() as connection:
        scopes = access.readable(connection)
        candidates, cosines = _candidates(access, connection, scopes, about)
        known = _with_their_skills(connection, scopes, candidates)
        works = work_chances(embedder(access.home.embeddings), request, known, cosines) if request else {}
        holding = [entry for entry in known if entry.holds(access.now) and (entry in candidates or works.get(entry.id))]
        chances = _chances(access, request, trigger, holding, works)
        uses = load_usefulness(connection, [entry.id for entry in chances])
        learned = list_skills(connection, scopes, {entry.skill for entry in chances if entry.skill})

    def order(entry: Entry) -> tuple[float, ...]:
        if entry.kind == "rule":  # the order settles a disagreement, so only merit may bend it
            return (
                entry.always,
                _NEAREST_FIRST.index(entry.scope.kind),
                uses[entry.id].flagged,
                *(-x for x in (entry.at.timestamp(), entry.said[1])),
            )
        return (-round(chances[entry] + merit(uses[entry.id]), 1), -entry.at.timestamp())

    ranked = sorted(chances, key=order)
    spare = [entry for entry in ranked if entry.kind == "episode"][MOST_EPISODES:]
    fitting = {(entry.scope, entry.skill) for entry in chances if works.get(entry.id, 0) >= FITS}
    zone = access.home.settings.zone
    written = written_skills(access.home, scopes, access.profile)
    return [
        *(_guide_item(each) for each in _coming_up(access, about, [*policies(access.home, access.profile), *written])),
        *(entry_item(entry, uses[entry.id], zone, access.now) for entry in ranked if entry not in spare),
        *_procedures(access, request, learned, {guide.name for guide in written}, fitting),
        *leads([entry for entry in known if request and entry.holds(access.now)], chances, cosines, access.profile),
        *_from_the_wiki(access, request),
    ]


def _candidates(
    access: Access, connection: sa.Connection, scopes: Sequence[Scope], about: str
) -> tuple[list[Entry], dict[str, float]]:
    found = {
        entry.id: entry for entry in list_entries(connection, scopes, _CURRENT, schema.entries.c.recall != "search")
    }
    # What has a key or a trigger is few enough to load, but is only worth weighing if it is near.
    keyed = {name for name, entry in found.items() if entry.recall == "key" and not entry.trigger}
    near: list[str] = []
    cosines: dict[str, float] = {}
    for kind, most in CANDIDATES.items() if about else ():
        vectors = entry_vectors(connection, scopes, _CURRENT, schema.entries.c.kind == kind)
        own = Meanings(vectors).cosines(access.home, about)
        near += nearest(own, most, LEAST_COSINE)
        cosines |= own
    named = {name for name in keyed if _mentions(about, found[name].key)}
    kept = {name: entry for name, entry in found.items() if name not in keyed - named}
    return list((kept | load_entries(connection, scopes, near)).values()), cosines


def _with_their_skills(connection: sa.Connection, scopes: Sequence[Scope], entries: Sequence[Entry]) -> list[Entry]:
    """Also their skills' other rules, and the sessions that taught those, which may have been archived."""
    found = {entry.id: entry for entry in entries}
    skills = list_skills(connection, scopes, {entry.skill for entry in entries if entry.task and entry.skill})
    found |= load_entries(connection, scopes, {name for s in skills for name in s.versions[-1].rules} - found.keys())
    taught = {each.session for entry in found.values() if entry.task for each in entry.evidence if each.session}
    found |= load_entries(connection, scopes, taught - found.keys())
    return [entry for entry in found.values() if entry.status in ("current", "archived")]


def _chances(
    access: Access, request: str, trigger: str, entries: Sequence[Entry], works: Mapping[str, float]
) -> Mapping[Entry, float]:
    """Those that apply, each with how sure that is."""
    chances: dict[Entry, float] = {}
    doubtful = []
    for entry in entries:
        if entry.due:
            chances |= {entry: 1.0} if entry.due <= access.now else {}
        elif entry.always or _is_called(entry, request, trigger):
            chances[entry] = 1.0
        elif request and (entry.task or not entry.trigger):
            doubtful.append(entry)
    weighed = {entry: weigh(embedder(access.home.embeddings), request, entry, works) for entry in doubtful}
    return chances | {entry: chance for entry, chance in weighed.items() if chance >= FITS}


def _is_called(entry: Entry, request: str, trigger: str) -> bool:
    """By its trigger or its key. One that belongs to a task must still fit a request that names another."""
    if entry.task and request:
        return False
    # A request to deploy will reach `before_deploy`, whether or not the agent asks again then.
    moment = entry.trigger.partition("_")[2] or entry.trigger
    return entry.trigger == trigger != "" or _mentions(request, moment) or _mentions(request, entry.key)


def _mentions(text: str, phrase: str) -> bool:
    wanted = set(map(stem, content_words(phrase)))
    return bool(wanted) and wanted <= set(map(stem, content_words(text)))


def _coming_up(access: Access, about: str, guides: Sequence[Guide]) -> list[Guide]:
    named = [g for g in guides if g.always or any(_mentions(about, _without_kind(s)) for s in g.subjects)]
    rest = [guide for guide in guides if guide not in named] if about else []
    # A skill's description says which work it is for. A policy's says what it is about.
    wordings = [Wording("", g.description) if g.kind == "skill" else Wording(g.description) for g in rest]
    weighed = fit(embedder(access.home.embeddings), about, wordings) if wordings else []
    return named + [guide for guide, chance in zip(rest, weighed, strict=True) if chance >= FITS]


def _without_kind(subject: str) -> str:
    return " ".join(word for word in subject.split() if word.casefold() not in ("policy", "policies", "skill", "rules"))


def _guide_item(guide: Guide) -> Item:
    return Item(guide.path, guide.kind, guide.scope, guide.text)


def _procedures(
    access: Access, request: str, skills: Sequence[Skill], taken_over: set[str], known: set[tuple[Scope, str]]
) -> list[Item]:
    """Only the steps: a skill's rules are items of their own."""
    usable = [
        s for s in skills if s.name not in taken_over and allows_skill(access.profile, s.name) and procedure_lines(s)
    ]
    wordings = [Wording("", skill.task) for skill in usable]
    weighed = fit(embedder(access.home.embeddings), request, wordings) if wordings and request else [0.0] * len(usable)
    fitting = (
        skill
        for skill, chance in zip(usable, weighed, strict=True)
        if chance >= FITS or (skill.scope, skill.name) in known
    )
    return [Item(skill_path(s.name), "skill", s.scope.kind, "\n".join(procedure_lines(s))) for s in fitting]


def procedure_lines(skill: Skill) -> list[str]:
    latest = skill.versions[-1]
    steps = [f"{number}. {one_line(step)}" for number, step in enumerate(latest.steps, 1)]
    dead_ends = [f"- {one_line(each)}" for each in latest.dead_ends]
    return [
        *["Steps that worked more than once:"] * bool(steps),
        *steps,
        *["Dead ends, more than once:"] * bool(dead_ends),
        *dead_ends,
    ]


def _from_the_wiki(access: Access, request: str) -> list[Item]:
    if not (items := search_wiki(access, request, FROM_THE_WIKI, NO_FILTERS) if request else []):
        return []
    vectors = embedder(access.home.embeddings).embed([request, *(item.text for item in items)])
    nearness = (vectors[1:] * vectors[0]).sum(axis=1)
    near = [item for item, cosine in zip(items, nearness, strict=True) if cosine >= NEAR_ENOUGH[item.kind]]
    return near[: sum(item.kind == "fact" for item in near) + MOST_PASSAGES]
