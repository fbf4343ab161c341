"""A page's two parts: the generated one, sealed with a checksum, and the team's own beneath it."""

import re
from dataclasses import dataclass

from nightwiki.model.fingerprint import fingerprint

MARKER = "<!-- nightwiki rewrites what is above this line. What you write below it stays. -->"
HEADING = "## Team notes"
_OPENING = "---\ngenerator: nightwiki\n"
_GENERATED = re.compile(r"\A---\n(?:.+\n){0,40}?generator: [\"']?nightwiki")
_CHECKSUM = re.compile(r"^checksum: (\w+)\n", re.MULTILINE)
_DIVIDER = re.compile(rf"^(?:{re.escape(MARKER)}|{HEADING}) *$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Parts:
    generated: str
    """Empty in a file that a person made."""
    own: str

    @property
    def edited(self) -> bool:
        """Whether someone has changed the generated text."""
        return checksum_in(self.generated) != _checksum(_CHECKSUM.sub("", self.generated, count=1))

    @property
    def text(self) -> str:
        if not self.generated:
            return f"{self.own}\n"
        return f"{self.generated}\n\n{MARKER}\n" + (f"{HEADING}\n\n{self.own}\n" if self.own else "")


def seal(page: str) -> str:
    """Takes a page that begins with front matter."""
    body = _OPENING + page.removeprefix("---\n").rstrip()
    return body.replace("\n---\n", f"\nchecksum: {_checksum(body)}\n---\n", 1)


def split(text: str) -> Parts:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if not _GENERATED.match(text) and MARKER not in text:
        return Parts("", text.strip("\n"))
    generated, *own = _DIVIDER.split(text, maxsplit=1)
    theirs = "".join(own).strip("\n").removeprefix(MARKER).strip("\n")
    return Parts(generated.rstrip(), re.sub(rf"\A{HEADING} *(?:\n+|\Z)", "", theirs).rstrip())


def checksum_in(generated: str) -> str | None:
    found = _CHECKSUM.search(generated)
    return found[1] if found else None


def _checksum(body: str) -> str:
    return "x" + fingerprint(body)[:11]  # the letter keeps YAML from reading a number
