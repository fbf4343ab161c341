"""Slack's mrkdwn as Markdown."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote

from connectors.slack.names import Names

_TOKEN = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_DATE = re.compile(r"<!date\^[^<>|]*\|([^<>]*)>")
_CODE = re.compile(r"(```.+?```|`[^`\n]+`)", re.DOTALL)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_BOLD = re.compile(r"(?<![^\W_]|\*)\*(?=[^\s*])([^*\n]+)(?<=\S)\*(?![^\W_]|\*)")
_STRIKE = re.compile(r"(?<![^\W_]|~)~(?=[^\s~])([^~\n]+)(?<=\S)~(?![^\W_]|~)")
_BULLET = re.compile(r"^([ \t]*)[•◦▪]\ufe0e?[ \t]+", re.MULTILINE)
_QUOTE_END = re.compile(r"^(&gt;.*\n)(?!&gt;|\n)", re.MULTILINE)
_HELD = re.compile("\0([0-9]+)\0")
# The token that an export adds to the address of each file.
_FILE_TOKEN = re.compile(r"[?&]t=xox[a-z]-[\w-]+")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def link(url: str, label: str = "") -> str:
    url, label = _FILE_TOKEN.sub("", url), " ".join(_FILE_TOKEN.sub("", label).split())
    if not url.lower().startswith(("http://", "https://")):
        return label or url.removeprefix("mailto:")
    if label in ("", url):
        return url
    if label == url.partition("://")[2]:
        return label  # Slack made the link itself, from something like "setup.py"
    label = label.replace("[", r"\[").replace("]", r"\]")
    return f"[{label}]({re.sub(r'[ ()<>]', lambda match: quote(match[0]), url)})"


def fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return "\n".join((fence, code.strip("\n"), fence))


def labels_in(text: str) -> dict[str, str]:
    """The names that a message's text gives to ids. Its blocks hold the ids alone."""
    mentions = [(target.removeprefix("!subteam^").lstrip("@#"), label) for target, label in _TOKEN.findall(text)]
    return {identifier: unescape(label).lstrip("@#") for identifier, label in mentions if label}


@dataclass(frozen=True)
class Mrkdwn:
    names: Names
    labels: dict[str, str] = field(default_factory=dict)

    def person(self, identifier: str, label: str = "") -> str:
        return "@" + self.names.of(identifier, label or self.labels.get(identifier, ""))

    def channel(self, identifier: str, label: str = "") -> str:
        return "#" + (self.names.channel(identifier) or label or self.labels.get(identifier) or identifier)

    def group(self, identifier: str, label: str = "") -> str:
        return "@" + (label.lstrip("@") or self.labels.get(identifier) or self.names.group(identifier) or identifier)

    def render(self, text: str) -> str:
        # Code, links and names are held aside, so that no mark inside them is taken for formatting.
        held: list[str] = []

        def hold(finished: str) -> str:
            held.append(finished)
            return f"\0{len(held) - 1}\0"

        text = _CODE.sub(lambda match: hold(self._code(match[0])), text.replace("\0", ""))
        text = _TOKEN.sub(lambda match: hold(self._token(match)), _DATE.sub(r"\1", text))
        text = _STRIKE.sub(r"~~\1~~", _BOLD.sub(r"**\1**", _BULLET.sub(r"\1- ", text)))
        text = unescape(_QUOTE_END.sub("\\1\n", text))

        def restore(match: re.Match[str]) -> str:
            return _HELD.sub(restore, held[int(match[1])])  # a link's label may hold code

        return _HELD.sub(restore, text).replace("\n\n```", "\n```").replace("```\n\n", "```\n").strip()

    def _code(self, code: str) -> str:
        code = _TOKEN.sub(lambda match: match[2] or match[1] if _SCHEME.match(match[1]) else match[0], code)
        code = unescape(_TOKEN.sub(self._token, code))
        return f"\n{fenced(code[3:-3])}\n" if code.startswith("```") else code

    def _token(self, match: re.Match[str]) -> str:
        target, label = unescape(match[1]), unescape(match[2] or "")
        if target.startswith("@"):
            return self.person(target[1:], label)
        if target.startswith("#"):
            return self.channel(target[1:], label)
        if target.startswith("!subteam^"):
            return self.group(target.removeprefix("!subteam^"), label)
        if target.startswith("!"):
            return "@" + (label.lstrip("@") or target[1:])
        return link(target, label) if _SCHEME.match(target) else unescape(match[0])
