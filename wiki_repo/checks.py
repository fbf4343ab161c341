"""What must hold of a page. These read its text as it stands, and trust nothing that rendered it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

import sqlalchemy as sa

from nightwiki.ledger.statements import batches
from nightwiki.ledger.versions import load_versions
from nightwiki.masking import holds_secret
from wiki_repo.pages.text import unescape, wording

_FOOTNOTE = re.compile(r"\[\^(\w+)\]: (.*)")
_EVIDENCE = re.compile(r"“(.+?)” — .* <!-- (\S+) -->")
_REFERENCE = re.compile(r"\[\^(\w+)\]")
_LINK = re.compile(r"\]\(([^)]*)\)|\[\[([^|\]]*)")
_ESCAPE = re.compile(r"\\.")
_WEB = ("http://", "https://")
_HEAD = 12
MANY_QUOTES = 200


@dataclass(frozen=True, slots=True, order=True)
class Fault:
    path: str
    line: int
    """0 for the page as a whole."""
    check: Literal["quote", "link", "citation", "secret", "missing", "edited"]
    detail: str

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.detail}"


@dataclass(frozen=True, slots=True)
class _Quoted:
    path: str
    line: int
    text: str


def check_pages(
    connection: sa.Connection, pages: Iterable[tuple[str, str]], exists: Callable[[str], bool]
) -> list[Fault]:
    """`pages` are paths with their generated text."""
    faults: list[Fault] = []
    quotes: dict[str, list[_Quoted]] = defaultdict(list)
    for path, text in pages:
        lines = list(enumerate(text.split("\n"), 1))
        faults += [*_links(path, lines, exists), *_citations(path, lines)]
        for number, line in lines:
            if not (footnote := _FOOTNOTE.fullmatch(line)):
                continue
            if evidence := _EVIDENCE.fullmatch(footnote[2]):
                quotes[unquote(evidence[2])].append(_Quoted(path, number, unescape(evidence[1])))
            else:
                faults.append(Fault(path, number, "quote", "a footnote has no quote, or names no record"))
    for keys in batches(quotes, 200):
        versions = load_versions(connection, keys)
        for key in keys:
            faults += _quotes(key, [version.body for version in versions.get(key, [])], quotes[key])
    return faults


def check_secrets(path: str, text: str) -> list[Fault]:
    if not holds_secret(text):
        return []
    numbers = [number for number, line in enumerate(text.split("\n"), 1) if holds_secret(line)] or [0]
    return [Fault(path, number, "secret", "holds a secret; take it out") for number in numbers]


def _quotes(key: str, bodies: list[str], quotes: list[_Quoted]) -> Iterator[Fault]:
    unfound = {quoted.text for quoted in quotes}
    for body in reversed(bodies):
        words = wording(body) if unfound else ""
        if len(unfound) > MANY_QUOTES:
            unfound -= _at_word_starts(unfound, words)
        unfound = {text for text in unfound if text not in words}
    detail = f"a quote is not in its record, {key}" if bodies else f"a quote's record, {key}, is not in the ledger"
    return (Fault(quoted.path, quoted.line, "quote", detail) for quoted in quotes if quoted.text in unfound)


def _at_word_starts(texts: set[str], words: str) -> set[str]:
    """One pass finds most quotes of a large page, where seeking each in turn would take a pass for each."""
    lengths: dict[str, set[int]] = defaultdict(set)
    for text in texts:
        lengths[text[:_HEAD]].add(len(text))
    starts = (found.start() for found in re.finditer(r"\S+", words))
    return texts.intersection(words[at : at + n] for at in starts for n in lengths.get(words[at : at + _HEAD], ()))


def _links(path: str, lines: list[tuple[int, str]], exists: Callable[[str], bool]) -> Iterator[Fault]:
    for number, line in lines:
        for address, wikilink in [] if line.startswith("title: ") else _LINK.findall(_ESCAPE.sub("", line)):
            relative = posixpath.join(posixpath.dirname(path), address)
            target = posixpath.normpath(f"{wikilink}.md" if wikilink else relative)
            if not address.lower().startswith(_WEB) and (target.startswith(("/", "../")) or not exists(target)):
                yield Fault(path, number, "link", f"the link to {address or wikilink} leads nowhere")


def _citations(path: str, lines: list[tuple[int, str]]) -> Iterator[Fault]:
    """Every item of a list is a statement, except in an index and under "Related pages"."""
    defined = {found[1] for _, line in lines if (found := _FOOTNOTE.fullmatch(line))}
    navigation = False
    for number, line in lines:
        if line == "type: index":
            return
        if line.startswith("## "):
            navigation = line == "## Related pages"
        elif line.startswith("- ") and not navigation:
            labels = _REFERENCE.findall(_ESCAPE.sub("", line))
            if not labels or not defined.issuperset(labels):
                yield Fault(path, number, "citation", "a statement has no footnote")
