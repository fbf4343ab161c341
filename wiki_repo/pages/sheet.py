"""One file being written: its links, dates and footnotes, and the template that lays it out."""

import json
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote
from zoneinfo import ZoneInfo

import jinja2

from nightwiki.masking import holds_secret
from nightwiki.model.claim import Citation
from nightwiki.model.counting import counted
from nightwiki.model.fingerprint import fingerprint
from wiki_repo.pages.parts import seal
from wiki_repo.pages.text import escape, escape_label, escape_quote, web_link

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Markdown(str):
    """Text that a template prints as it is. All other text is escaped."""


@dataclass(frozen=True, slots=True)
class Style:
    zone: ZoneInfo
    wikilinks: bool = False


class Sheet:
    def __init__(self, path: str, style: Style) -> None:
        self.path, self.style = path, style
        self._footnotes: dict[str, str] = {}

    def render(self, template: str, **values: object) -> str:
        tools = {"cite": self.cite, "day": self.day, "link": self.link, "footnotes": self.footnotes}
        text = _templates().get_template(f"{template}.md.jinja").render(**tools, **values)
        return seal(re.sub(r"\n{3,}", "\n\n", text))

    def day(self, moment: date) -> Markdown:
        day = moment.astimezone(self.style.zone) if isinstance(moment, datetime) else moment
        return Markdown(f"{day.day} {_MONTHS[day.month - 1]} {day.year}")

    def link(self, label: str, target: str) -> Markdown:
        if self.style.wikilinks:
            # Nothing can be escaped inside a wikilink.
            words = re.sub(r"[^\w.,'’()/+-]|(?<![^\W_])_|_(?![^\W_])", " ", label).split()
            return Markdown(f"[[{target.removesuffix('.md')}|{' '.join(words) or 'page'}]]")
        relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{self.path}"))
        return Markdown(f"[{escape_label(label)}]({relative})")

    def cite(self, citations: Iterable[Citation]) -> Markdown:
        return Markdown("".join(dict.fromkeys(f"[^{self._label(citation)}]" for citation in citations)))

    def footnotes(self) -> Markdown:
        return Markdown("\n".join(f"[^{label}]: {text}" for label, text in self._footnotes.items()))

    def _label(self, citation: Citation) -> str:
        credit = [
            escape(citation.author or ""),
            web_link(citation.place or citation.source, citation.url),
            self.day(citation.at),
        ]
        key = quote(citation.record, safe="|/#" if holds_secret(citation.record) else "|/#:").replace("--", "-%2D")
        text = f"“{escape_quote(citation.quote)}” — {', '.join(filter(None, credit))} <!-- {key} -->"
        # Not a running number, which would make one new fact change every line after it.
        whole = fingerprint(citation.record, citation.quote, citation.at, citation.author, citation.url, citation.place)
        return next(whole[:n] for n in range(4, 25) if self._footnotes.setdefault(whole[:n], text) == text)


def _yaml(value: str) -> Markdown:
    text = json.dumps(value, ensure_ascii=False)
    # Some renderers show front matter as Markdown.
    return Markdown(re.sub(r"[<\[`\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda c: f"\\u{ord(c[0]):04x}", text))


class _Environment(jinja2.Environment):
    # What a macro puts together has been escaped piece by piece.
    concat = staticmethod(lambda pieces: Markdown("".join(pieces)))


@cache
def _templates() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markdown) else escape(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"yaml": _yaml, "counted": counted}
    return environment
