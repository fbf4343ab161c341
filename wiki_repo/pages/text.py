"""Source text as one line of Markdown that shows it and does nothing else, on GitHub and in Obsidian."""

import re
from urllib.parse import quote

from nightwiki.masking import holds_secret

_PLAIN = r"[^\s<>\[\]\\`\"“”]"
_LAST = r"(?<![.,;:!?)'*_~])"
_INLINE = re.compile(
    rf"""
      (?P<url>https?://{_PLAIN}+{_LAST})
    | (?P<code>(?<![^\s(])`[^\s`<>\[\]\\%][^`<>\[\]\\%]*`(?![^\s.,;:!?)]))
    | (?P<quiet>                                    # renderers link these whatever is escaped, but not in code
          (?<![^\W_])(?:www\.|ftp://|mailto:|xmpp:){_PLAIN}+{_LAST}
        | (?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+
        | (?<![^\W_])@\w(?:[\w/-]*\w)?
      )
    | [`\[\]]
    | \\(?![^\W_]|\ ) | \\(?=https?:|www\.|ftp:|mailto:|xmpp:|[\w.+-]+@)
    | (?<!\ )\* | \*(?!\ )
    | (?<![^\W_])_ | _(?![^\W_]) | _(?=https?:|www\.|ftp:|mailto:|xmpp:)
    | <(?![\ =0-9]) | <(?=[^\s<]*@)
    | &(?=\#?\w+;)
    | (?<=[^\s(])~ | ~(?![\w$€£])                   # a tilde that could close a strikethrough
    | \$(?![0-9])
    | (?<=%)% | (?<=[^\ ]=)= | (?<==)=(?!\ )        # Obsidian's comments and highlights
    | [!^#]$                                        # a footnote or the end of a heading may follow
    | ^[>+=-] | ^\#(?![^\W_])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"^(\d{1,9})([.)])(?= |$)")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|<(https?://[^\s<>]+)>", re.IGNORECASE)
_BOLD = re.compile(r"(?<![\w*/])\*\*([^\s*](?:[^*]*[^\s*/])?)\*\*(?![\w*])")
_WEB = re.compile(r"https?://[^\s/]", re.IGNORECASE)


def escape(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _INLINE.sub(_defuse, " ".join(text.split())))


def escape_quote(text: str) -> str:
    """Bold marks are left out, as the source's own readers never saw them."""
    plain = _BOLD.sub(r"\1", text)
    # The first such dash is where verification takes the quote to end.
    return escape(text if holds_secret(plain) else plain).replace("” — ", "”  — ")


def escape_label(text: str) -> str:
    """For the text of a link, which cannot hold another."""
    return _INLINE.sub(lambda found: f"`{found[0]}`" if found["url"] else _defuse(found), " ".join(text.split()))


def unescape(markdown: str) -> str:
    """The wording of the text that was escaped."""
    return wording(_ESCAPED.sub(lambda found: found[1] or found[2], markdown))


def wording(text: str) -> str:
    """Spacing, backticks and asterisks aside, which are all that a page changes."""
    return " ".join(text.replace("`", "").replace("*", "").split())


def web_link(label: str, url: str | None) -> str:
    """Only the label, unless the address is http or https."""
    if not url or not _WEB.match(url):
        return escape(label)
    # Brackets keep their form, so that a masked token still reads as masked.
    address = re.sub(r"[\[\]]", r"\\\g<0>", quote(url, safe="%/:?#[]@!$&'*+,;=~"))
    return f"[{escape_label(label)}]({address})"


def _defuse(found: re.Match[str]) -> str:
    forms = {"url": "<{}>", "code": "{}", "quiet": "`{}`"}
    return forms.get(found.lastgroup or "", "\\{}").format(found[0])
