"""What a person meant by changing a page's generated text. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from urllib.parse import unquote

from wiki_repo.pages.text import unescape

KEPT = "<!-- edited from generated text, and so not read -->"
MOST_REMOVED = 10
ALIKE = 0.6
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_ID = re.compile(r"<!-- (F\d+) -->")
_LABEL = re.compile(r"\[\^([0-9a-f]{4,24})\]")
_FOOTNOTE = re.compile(r"^\[\^(\w+)\]: .*<!-- (\S+) -->$", re.MULTILINE)
_OPENING = re.compile(r"\A\s*(?:[-*+] +)?(?:(?:\d{1,2} \w{3} \d{4}|\*\*\w+\*\*) · )?")
_STRUCK = re.compile(r"\s*(?:[-*+] +)?(?:[^~]* · )?~~.+~~.*")
_OURS = re.compile(rf"{_ID.pattern}|{_LABEL.pattern}|{re.escape(KEPT)}")


@dataclass(frozen=True, slots=True)
class Revision:
    fact: str
    records: frozenset[str]
    """Those that the line cited, which show that the id still means the same fact."""
    before: str
    after: str | None
    """The statement as they left it. None where they removed it."""
    line: str = ""


@dataclass
class Revised:
    facts: list[Revision] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Lines that they added, and other lines that they changed."""


def revised(before: str, after: str) -> Revised:
    """Both are generated parts. A formatter's changes mean nothing, and neither does clearing much of a page."""
    old, new = _lines(before), _lines(after)
    whole_old, whole_new = (_flat(" ".join(map(_flat, lines))) for lines in (old, new))
    removed = [line for line in old if _flat(line) not in whole_new or _is_struck(line, new)]
    added = [line for line in new if _flat(line) not in whole_old]
    cited = dict(_FOOTNOTE.findall(before))
    facts: dict[str, Revision] = {}
    for line in (line for line in removed if _ID.search(line)):
        name = _ID.findall(line)[-1]
        records = frozenset(unquote(cited[label]) for label in _LABEL.findall(line) if label in cited)
        if successor := _successor(line, name, added):
            added.remove(successor)
            statement = None if _STRUCK.fullmatch(successor) else _statement(successor)
            if statement != _statement(line):
                facts[name] = Revision(name, records, _statement(line), statement or None, successor)
            if statement and _ending(successor) not in _ending(line):
                added.append(successor)
        elif " · was " not in line or name not in _ID.findall(after):
            facts.setdefault(name, Revision(name, records, _statement(line), None))
    gone = [each for each in facts.values() if each.after is None]
    cleared = len(gone) > MOST_REMOVED or len(gone) > max(2, len(set(_ID.findall(before))) / 2)
    if cleared or not any(line.startswith("#") for line in new):
        facts = {name: each for name, each in facts.items() if each.after is not None}
    rest = [line for line in set(old) - set(new) if not _ID.search(line)]
    notes = [as_kept(line) if _OURS.search(line) or _closest(line, rest) else line for line in added]
    return Revised(list(facts.values()), notes)


def as_kept(line: str) -> str:
    """For the team's notes, marked so that our own words are never read as theirs."""
    words = re.sub(r" *<!--.*?-->", "", _LABEL.sub("", re.sub(r"\A\[\^\w+\]: ", "", line)))
    return f"{words.rstrip()} {KEPT}"


def own_words(text: str) -> str:
    """What people wrote, without front matter and without the lines that they copied from us."""
    return "\n".join(line for line in _FRONT_MATTER.sub("", text).split("\n") if not _OURS.search(line)).strip()


def _lines(generated: str) -> list[str]:
    return [line.rstrip() for line in _FRONT_MATTER.sub("", f"{generated}\n").split("\n") if _flat(line)]


def _flat(line: str) -> str:
    return " ".join(re.sub(r"\A\s*[-+] |[*_\\`]", "", line).split())


def _is_struck(line: str, new: Sequence[str]) -> bool:
    return any(_STRUCK.fullmatch(other) and _flat(line) in _flat(other) for other in new if other != line)


def _successor(line: str, name: str, added: Sequence[str]) -> str | None:
    same = [other for other in added if name in _ID.findall(other)]
    if same:
        return next((other for other in same if (" · was " in other) == (" · was " in line)), None)
    unnamed = [other for other in added if not _ID.search(other) and not other.startswith("[^")]
    labels = set(_LABEL.findall(line))
    return next((other for other in unnamed if labels & set(_LABEL.findall(other))), None) or _closest(line, unnamed)


def _closest(line: str, others: Sequence[str]) -> str | None:
    scores = {other: SequenceMatcher(None, _statement(line), _statement(other)).ratio() for other in others}
    return max((other for other in others if scores[other] >= ALIKE), key=scores.__getitem__, default=None)


def _statement(line: str) -> str:
    text = _OPENING.sub("", line, count=1)
    end = _LABEL.search(text) or re.search(r" · |<!--|\Z", text)
    return unescape(text[: end.start() if end else None])


def _ending(line: str) -> str:
    """What follows the statement."""
    found = _LABEL.search(line)
    return _flat(re.sub(r"<!--.*?-->", "", _LABEL.sub("", line[found.start() :]))) if found else ""
