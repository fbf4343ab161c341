"""HTML to Markdown."""

import re
from urllib.parse import parse_qs, urlsplit

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from connectors.drive.document import Document
from connectors.drive.markup import sole_heading, tidy, web_address
from connectors.files.timestamps import parse_timestamps
from nightwiki.config.settings import Settings

_NOT_CONTENT = "head, title, script, style, nav, template, noscript, svg, iframe, img, button, [hidden]"
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")
_STRUCK_CLASS = re.compile(r"\.([\w-]{1,40})\s*\{[^{}]{0,500}line-through")


def from_html(html: str, settings: Settings) -> Document:
    page = BeautifulSoup(html, "lxml")
    title = page.title.get_text(" ", strip=True) if page.title else None
    author = _attribute(page, "meta[name=author i]", "content")
    changed = _attribute(page, "meta[property='article:modified_time'], meta[name='dcterms.modified' i]", "content")
    saved_from = match[1] if (match := _SAVED_FROM.search(html[:2000])) else None
    url = _attribute(page, "link[rel=canonical]", "href") or saved_from
    text = _markdown(page)
    return Document(
        text,
        title=title or sole_heading(text),
        author=author,
        modified=parse_timestamps([changed], settings)[0] if changed and changed[:4].isdigit() else None,
        url=web_address(url),
    )


def _markdown(page: BeautifulSoup) -> str:
    # Google Docs strikes text out by a class, and struck text must not read as an assertion.
    for style in page.select("style"):
        for name in _STRUCK_CLASS.findall(style.get_text()):
            for span in page.find_all("span", class_=name):
                span.name = "del"
    for element in page.select(_NOT_CONTENT):
        element.extract()
    for link in page.select("a[href]"):
        _mend_link(link)
    for cell in page.select("td, th"):
        for piece in cell.find_all(string=re.compile(r"(?<!\\)\|")):
            piece.replace_with(str(piece).replace("|", "\\|"))
    converter = MarkdownConverter(
        heading_style="atx", bullets="-", escape_asterisks=False, escape_underscores=False, table_infer_header=True
    )
    return tidy(converter.convert_soup(page))


def _mend_link(link: Tag) -> None:
    target = str(link["href"])
    if target.startswith("https://www.google.com/url?"):
        link["href"] = parse_qs(urlsplit(target).query).get("q", [target])[0]
    elif not target.startswith(("http://", "https://")):
        link.unwrap()


def _attribute(page: BeautifulSoup, selector: str, name: str) -> str | None:
    element = page.select_one(selector)
    return str(element.get(name) or "").strip() or None if element else None
