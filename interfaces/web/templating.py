"""The templates, and how days, differences and addresses read in them."""

import re
from datetime import date, datetime
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import jinja2
from markupsafe import Markup

from interfaces.web.addresses import entry_url, outside, page_url, record_url
from interfaces.web.markup.source import excerpt_html
from nightwiki.digest.wording import source_name
from nightwiki.model.counting import counted
from nightwiki.model.fingerprint import fingerprint
from nightwiki.queries.entry import as_seen
from nightwiki.reading.excerpt import place_of

STATIC = Path(__file__).with_name("static")


@cache
def open_templates(zone: ZoneInfo) -> jinja2.Environment:
    def day(moment: date) -> str:
        local = moment.astimezone(zone) if isinstance(moment, datetime) else moment
        return f"{local.day} {local:%b} {local.year}"

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    helpers = (as_seen, counted, differences, entry_url, excerpt_html, outside, page_url, place_of, source_name, spoken)
    environment.filters |= {helper.__name__: helper for helper in helpers}
    environment.filters |= {"day": day, "minute": lambda at: f"{day(at)}, {at.astimezone(zone):%H:%M}"}
    styles = {file.name: fingerprint(file.read_text(encoding="utf-8"))[:8] for file in sorted(STATIC.glob("*.css"))}
    environment.globals |= {"record_url": record_url, "styles": styles}
    return environment


def spoken(quote: str) -> str:
    """Without the marks of a list, a table's edge or bold type, which the source's own readers never saw."""
    return re.sub(r"^(?:[-*|] +)+| \|$|\*\*", "", quote)


def differences(after: str, before: str) -> tuple[Markup, Markup]:
    """Both texts, the earlier first, with the words that only one has set apart."""
    old, new = (re.findall(r"\s*\S+", text) for text in (before, after))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    if matcher.ratio() < 0.5:
        return Markup.escape(before), Markup.escape(after)
    removed = added = Markup()
    for verdict, a, b, c, d in matcher.get_opcodes():
        shape = Markup("{}" if verdict == "equal" else "<b>{}</b>")
        removed, added = removed + shape.format("".join(old[a:b])), added + shape.format("".join(new[c:d]))
    return removed, added
