"""The extract step: passages to text, and the reply to drafts."""

import re
from collections.abc import Sequence
from datetime import date

from nightwiki.model.claim import CLOSED, OPEN, Assertion, Draft, Quote, Reading, Rejection, Work
from nightwiki.model.passage import Part, Passage
from nightwiki.model.people import name_key
from nightwiki.model.remit import Remit
from nightwiki.model.value import Value, ValueType
from nightwiki.reading.remote.markup import inert, tag
from nightwiki.reading.remote.replies import Extraction, FoundClaim, FoundWork, PassageReply, Quoted
from nightwiki.reading.remote.task import Task
from nightwiki.values import Clock, derivable, make_value

_CHECKED = re.compile(r"\w+://\S+|\d+(?:[.,]\d+)*")
_DATE_ORDERS = {"dmy": "day first", "mdy": "month first", None: None}
_REMIT = (
    "The team's own word on what is useful. It overrides your judgement of that, and nothing else: every claim still "
    "needs its quote, and what is personal stays out. Where both apply, keep."
)


def extract_task(subjects: Sequence[str], remit: Remit | None = None) -> Task[Passage, Reading, Extraction]:
    preface = tag("subjects", inert("; ".join(subjects))) if subjects else ""
    if remit and (remit.keep or remit.ignore):
        wishes = [*(f"Keep: {line}" for line in remit.keep), *(f"Ignore: {line}" for line in remit.ignore)]
        preface = "\n".join([preface, tag("team_policy", inert("\n".join([_REMIT, *wishes])))]).strip()
    return Task("extract", Extraction, _show, _read, characters=14_000, items=60, reply_share=1.0, preface=preface)


def _show(number: int, passage: Passage) -> str:
    lines = [
        tag(name, inert(text))
        for name, text in (("about", _about(passage)), ("table_header", passage.table_header))
        if text
    ]
    lines += [_show_part(index, part) for index, part in enumerate(passage.parts, 1)]
    return tag(
        "passage",
        "\n".join(lines),
        n=number,
        kind=f"{passage.source} {passage.shape}",
        place=passage.container,
        project=passage.project,
        title=passage.title if passage.shape != "ticket" else None,
        headings=" > ".join(passage.headings),
        minutes_of=passage.minutes,
        dates=_DATE_ORDERS[passage.date_order],
        people=", ".join(person.name for person in passage.people),
    )


def _about(passage: Passage) -> str:
    is_the_opening = passage.shape == "section" and passage.parts[0].text[:80] in passage.about
    return "" if is_the_opening else passage.about


def _show_part(number: int, part: Part) -> str:
    return tag(
        "part",
        inert(part.text),
        n=number,
        role=part.role if part.role != "text" else None,
        author=part.author if part.role == "text" else None,
        at=f"{part.at:%a %Y-%m-%d %H:%M}" if part.role != "field" else None,
        bot=part.bot,
        reactions="; ".join(f"{emoji}: {', '.join(names[:8])}" for emoji, names in part.reactions.items()),
        links_to="; ".join(part.links),
        background=part.background,
    )


def _read(passages: Sequence[Passage], reply: Extraction) -> dict[int, Reading]:
    return {
        entry.passage - 1: _reading(passages[entry.passage - 1], entry)
        for entry in reply.passages
        if 1 <= entry.passage <= len(passages)
    }


def _reading(passage: Passage, entry: PassageReply) -> Reading:
    drafts = [_draft(passage, found) for found in entry.claims if found.value.strip()]
    drafts += [_work(passage, found) for found in entry.work]
    rejections = [Rejection(_quote(left), left.test, left.reason) for left in entry.left_out]
    # What is personal is not kept even in the cache.
    rejections = [
        Rejection(Quote(r.quote.part, ""), r.test, "personal") if r.test == "personal" else r for r in rejections
    ]
    heard = {quote.part for draft in drafts for quote in (draft.quote, *draft.support)}
    heard |= {rejection.quote.part for rejection in rejections}
    rejections += [
        Rejection(Quote(index, ""), "not useful", "the model found nothing to keep")
        for index, part in enumerate(passage.parts)
        if index not in heard and part.kind == "message"
    ]
    return Reading(tuple(drafts), tuple(rejections))


def _draft(passage: Passage, found: FoundClaim) -> Draft:
    clock = _clock(passage, found)
    value = _value(found.type, found.value, clock)
    says = Assertion(
        subject=found.subject,
        question=found.question,
        statement=_statement(found, value),
        value=value,
        gist=found.question,
        subject_kind=found.subject_kind,
        qualifiers=tuple(found.qualifiers),
        stance=found.stance,
        replaces=make_value(found.type, found.replaces, clock) if found.replaces else None,
        headline=_headline(passage, found, value),
    )
    return Draft(_quote(found), says, tuple(map(_quote, found.support)))


def _headline(passage: Passage, found: FoundClaim, value: Value) -> str:
    """One with a figure or an address that the passage does not have gives way to the plain statement."""
    said = " ".join([passage.title, value.text, value.key, *(part.text for part in passage.parts)])
    known, own = (
        {word.replace(",", "").lstrip("0") for word in _CHECKED.findall(text)} for text in (said, found.headline or "")
    )
    return (found.headline or "").strip() if own <= known else _statement(found, value)


def _statement(found: FoundClaim, value: Value) -> str:
    if value.type == "yes-no":
        return f"{found.question.strip().rstrip('?')}? {value.text.capitalize()}"
    label = found.label.strip().rstrip(":?.")
    said = set(name_key(f"{label} {found.subject}").split())
    unsaid = [name for name in found.qualifiers if not said.issuperset(name_key(name).split())]
    return f"{label} ({', '.join(unsaid)}): {value.text}" if unsaid else f"{label}: {value.text}"


def _value(kind: ValueType, text: str, clock: Clock) -> Value:
    return make_value(kind, text, clock) or Value("text", " ".join(text.casefold().split()), text)


def _work(passage: Passage, found: FoundWork) -> Draft:
    wanted = name_key(found.owner or "")
    named = wanted and any(wanted in name_key(part.text) for part in passage.parts)
    owner = next((p.name for p in passage.people if wanted in p.aliases), found.owner if named else None)
    says = Assertion(
        subject=found.subject,
        question=found.summary,
        statement=found.summary,
        value=OPEN if found.state == "open" else CLOSED,
        gist=found.summary,
        pool="work",
        work=Work(found.kind, owner, _due(passage, found)),
    )
    return Draft(_quote(found), says)


def _due(passage: Passage, found: FoundWork) -> date | None:
    try:
        due = date.fromisoformat(found.due or "")
    except ValueError:
        return None
    evidence = [(part.text, Clock(part.at, passage.date_order)) for part in passage.parts]
    return due if derivable(Value("date", due.isoformat(), due.isoformat()), evidence) else None


def _quote(quoted: Quoted) -> Quote:
    return Quote(quoted.part - 1, quoted.quote)


def _clock(passage: Passage, quoted: Quoted) -> Clock:
    part = passage.parts[quoted.part - 1 if 1 <= quoted.part <= len(passage.parts) else 0]
    return Clock(part.at, passage.date_order)
