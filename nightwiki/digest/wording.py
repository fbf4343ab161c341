"""How days, values, topics and sources read in a line."""

import re
from contextlib import suppress
from datetime import date
from urllib.parse import quote

from nightwiki.digest.lines import Line, Section, Span, Text
from nightwiki.digest.morning import Morning, citations_of
from nightwiki.model.claim import Citation
from nightwiki.model.fact import Conflict, Fact
from nightwiki.model.people import name_key
from nightwiki.model.value import Value
from nightwiki.reconciling.subjects import GENERAL

LONGEST = 200
LONGEST_NAME = 70
LONGEST_URL = 600
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SOURCES = {"github": "GitHub", "drive": "Google Drive"}


def clip(text: str, most: int = LONGEST) -> str:
    text = " ".join(_UNPRINTABLE.sub(" ", text).split())
    if len(text) <= most:
        return text
    whole_words = text[:most].rpartition(" ")[0]
    return (whole_words if len(whole_words) > most // 2 else text[: most - 1]).rstrip(" ,;:") + "…"


def spans(*pieces: str | Span | Text) -> Text:
    parts = [
        (Span(piece),) if isinstance(piece, str) else (piece,) if isinstance(piece, Span) else piece for piece in pieces
    ]
    return tuple(span for part in parts for span in part if span.text)


def joined(texts: list[Text], between: str) -> Text:
    return spans(*(piece for text in texts for piece in (between, text)))[1:]


def address(url: str | None) -> str | None:
    """A web address with nothing in it that could end a link early. None for any other."""
    if not url or not re.match(r"https?://[^\s/]", url, re.IGNORECASE):
        return None
    encoded = quote(url, safe="%/:?#=&@+,;!$", errors="replace")
    return encoded if len(encoded) <= LONGEST_URL else None


def link(label: str, url: str | None) -> Span:
    # A title that looks like an address would promise another destination.
    return Span(clip(re.sub(r"\w+://", "", label), LONGEST_NAME), address(url))


def source_name(source: str) -> str:
    return _SOURCES.get(source) or clip(source[:1].upper() + source[1:], LONGEST_NAME)


def calendar_day(day: date, today: date) -> str:
    return f"{day.day} {day:%b}" + (f" {day.year}" if day.year != today.year else "")


def spoken_day(day: date, today: date) -> str:
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days) or calendar_day(day, today)


def day_in(value: Value) -> date | None:
    """None for anything but one whole day."""
    if value.type == "date" and re.fullmatch(r"\d{4}-\d\d-\d\d", value.key):
        with suppress(ValueError):
            return date.fromisoformat(value.key)
    return None


def shown(morning: Morning, value: Value) -> str:
    day = day_in(value)
    return calendar_day(day, morning.today) if day else clip(value.text, 120).rstrip(".")


def under_subject(morning: Morning, subject: str, text: str) -> str:
    """The text, after its subject unless it names that itself."""
    name, text = morning.name_of(subject), clip(text)
    if name == GENERAL or not name_key(name) or f" {name_key(name)} " in f" {name_key(text)} ":
        return text
    return f"{clip(name, LONGEST_NAME)}: {text}"


def statement(morning: Morning, fact: Fact) -> str:
    return under_subject(morning, fact.subject, fact.statement).rstrip(".")


def topic(morning: Morning, item: Fact | Conflict) -> str:
    """What a value answers, ending so that a sentence can follow."""
    text = under_subject(morning, item.subject, item.question).rstrip(" .:")
    return text if text.endswith(("?", "…")) else f"{text}."


def place(citation: Citation) -> Span:
    return link(citation.place or source_name(citation.source), citation.url)


def origin(morning: Morning, citation: Citation, *, where: bool = True) -> Text:
    """Who, where and when, in brackets."""
    when = spoken_day(morning.day_of(citation.at), morning.today)
    who = clip(citation.author or "", LONGEST_NAME)
    if who and citation.agreed_by:
        who = f"proposed by {who}, agreed by {clip(citation.agreed_by, LONGEST_NAME)}"
    parts = [spans(who), spans(place(citation) if where else ""), spans(when)]
    return spans(" (", joined([part for part in parts if part], ", "), ")")


def line_about(morning: Morning, item: Fact | Conflict, section: Section, text: Text, rank: float) -> Line:
    project, subject = morning.project_of(item.subject, citations_of(item)), morning.subjects.get(item.subject)
    wiki = morning.settings.wiki.url
    return Line(
        section,
        item.id,
        morning.name_of(item.subject),
        text,
        rank,
        project.name if project else None,
        page=address(f"{wiki.rstrip('/')}/{subject.page}") if wiki and subject else None,
        citations=citations_of(item),
        raises={item.id: 1},
    )
