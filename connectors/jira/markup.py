"""Jira's wiki markup as Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

Names = Callable[[str], str | None]
"""An account id or user name to a display name."""

_OPEN_BLOCK = re.compile(r"(?<![{\\])\{(code|noformat|quote)(?::([^{}\n]{0,200}))?\}")
_PANEL = re.compile(r"\{(?:panel|info|note|tip|warning)(?::([^{}\n]{0,300}))?\}")
_STYLE = re.compile(r"\{(?:color|anchor)(?::[^{}\n]{0,80})?\}")
_HEADING = re.compile(r"h([1-6])\.\s+(.*)")
_ITEM = re.compile(r"([*#]{1,8}|-{1,3})\s+(.*)")
_LITERAL = re.compile(
    r"\{\{(?P<code>[^\n]{1,500}?)\}\}(?!\})"
    r"|(?P<newline>(?<!\S)\\\\|\\\\(?!\S))"
    r"|\\(?P<escaped>[-*_+^~?!{}\[\]|#()])"
    r"|\[~(?:accountid:)?(?P<person>[^\[\]\n]{1,200})\]"
    r"|\[\^(?P<file>[^\[\]\n]{1,300})\]"
    r"|\[(?:(?P<label>[^\[\]|\n]{0,500})\|)?\s?(?P<target>(?:https?://|mailto:)[^\[\]|\s]+)\s?(?:\|[^\[\]\n]{0,200})?\]"
    r"|!(?P<image>[^\s!|][^!|\n]{0,300}\.(?i:png|jpe?g|gif|svg|webp|bmp|mov|mp4))(?:\|[^!\n]{0,300})?!"
    r"|(?P<address>https?://[^\s|]+)"
)
_BRACED_MARK = re.compile(r"\{([*_+-])\}")
_EMPHASIS = [
    (re.compile(rf"(?<![\w{mark}]){mark}(?![\s{mark}])([^\n{mark}]{{1,500}})(?<!\s){mark}(?![\w{mark}])"), markdown)
    for mark, markdown in ((r"\*", r"**\1**"), (r"\+", r"\1"))
]
_STRUCK = re.compile(r"(?<![^\s(*_])-(?![\s-])((?:(?! -)[^\n]){1,300}?)(?<![\s-])-(?![^\s).,;:!?*_])")
_ICONS = {"(/)": "✅", "(x)": "❌", "(!)": "⚠️", "(y)": "👍", "(n)": "👎"}
_ICON = re.compile(r"(?<!\S)\([/x!yn]\)")
_HELD = re.compile("\ue000(\\d+)\ue001")
_ACCOUNT_ID = re.compile(r"[0-9a-f]{24}|\w+:[0-9a-f:-]{36,}|ug:.*|JIRAUSER\d+")


def display_name(account: str, names: Names) -> str | None:
    """A Data Center user name says who is meant; an account id says nothing."""
    return names(account) or (None if _ACCOUNT_ID.fullmatch(account) else account or None)


def wiki_to_markdown(markup: str, names: Names) -> str:
    text = re.sub(r"\r\n?", "\n", markup).replace("\ue000", "").replace("\xa0", " ")
    return "\n\n".join(filter(None, _blocks(text, names)))


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(code) + 1)
    return "\n".join([fence + (language if re.fullmatch(r"[\w+#-]+", language) else ""), code.strip("\n"), fence])


def code_span(code: str) -> str:
    ticks = "`" * (_longest_ticks(code) + 1)
    return f"{ticks} {code} {ticks}" if "`" in code else f"`{code}`"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def link(label: str, target: str) -> str:
    if label in ("", target):
        return target
    return f"[{label}]({target.replace('(', '%28').replace(')', '%29').replace(' ', '%20')})"


def table(rows: Sequence[Sequence[str]], *, headed: bool) -> str:
    width = max(map(len, rows), default=0)
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    head, body = (cells[0], cells[1:]) if headed else ([], cells)
    lines = ["| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in (head, ["---"] * width, *body)]
    return "\n".join(lines) if width else ""


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _blocks(text: str, names: Names) -> Iterator[str]:
    position = 0
    while opening := _OPEN_BLOCK.search(text, position):
        yield _prose(text[position : opening.start()], names)
        closing = f"{{{opening[1]}}}"
        end = text.find(closing, opening.end())
        end = len(text) if end < 0 else end
        inner, position = text[opening.end() : end], end + len(closing)
        if opening[1] == "quote":
            yield quoted("\n\n".join(filter(None, _blocks(_bare_quotes(inner), names))))
        elif inner.strip():
            yield fenced(inner, (opening[2] or "").partition("|")[0])
    yield _prose(text[position:], names)


def _bare_quotes(text: str) -> str:
    """Quotes do not nest, so a further opening is dropped rather than followed."""
    return re.sub(r"\{quote:[^{}\n]{0,200}\}", "", text)


def _prose(text: str, names: Names) -> str:
    held: list[str] = []

    def hold(match: re.Match[str]) -> str:
        held.append(_literal(match, names))
        return f"\ue000{len(held) - 1}\ue001"

    def restore(part: str) -> str:
        return _HELD.sub(lambda match: held[int(match[1])], part)

    text = _LITERAL.sub(hold, _BRACED_MARK.sub(r"\1", _PANEL.sub(_panel_title, _STYLE.sub("", text))))
    parts = []
    for is_table, lines in groupby((line.strip() for line in text.split("\n")), lambda line: line.startswith("|")):
        if is_table:
            rows = list(lines)
            cells = [[restore(_styled(cell)) for cell in _cells(row)] for row in rows]
            parts.append(table(cells, headed=rows[0].startswith("||")))
        else:
            parts.append(restore("\n".join(map(_line, lines))))
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(parts)).strip()


def _cells(row: str) -> list[str]:
    return re.split(r"\|\|?", row.strip("|"))


def _panel_title(match: re.Match[str]) -> str:
    title = re.search(r"title=([^|]+)", match[1] or "")
    return f"\n*{title[1].strip()}*\n" if title else "\n"


def _line(line: str) -> str:
    if heading := _HEADING.match(line):
        return f"{'#' * int(heading[1])} {_styled(heading[2])}"
    if item := _ITEM.match(line):
        return "    " * (len(item[1]) - 1) + ("1. " if item[1][-1] == "#" else "- ") + _styled(item[2])
    if line.startswith("bq. "):
        return f"> {_styled(line[4:])}\n"
    # Right under a line of text, Markdown would read a rule as a heading's underline.
    return "\n---\n" if re.fullmatch("-{4,}", line) else _styled(line)


def _styled(text: str) -> str:
    for pattern, markdown in _EMPHASIS:
        text = pattern.sub(markdown, text)
    return _ICON.sub(lambda match: _ICONS[match[0]], _STRUCK.sub(r"~~\1~~", text))


def _literal(match: re.Match[str], names: Names) -> str:
    if match["code"]:
        return code_span(re.sub(r"^\{\}|\{\}$|\\(?=[-*_{}\[\]|])", "", match["code"]))
    if match["newline"]:
        return "\n"
    if match["escaped"]:
        return match[0] if match["escaped"] in "*#" else match["escaped"]
    if match["person"]:
        return f"@{display_name(match['person'], names) or 'someone'}"
    if match["target"]:
        return link((match["label"] or "").strip(), match["target"])
    if name := match["image"] or match["file"]:
        return f"(attachment: {name})"
    return match[0]
