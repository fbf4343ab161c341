"""Bytes to text, whichever program saved them."""

import codecs
import json
import re
from typing import Any

from connectors.importer import ExportFile, Skipped
from nightwiki.errors import NightwikiError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PLAIN = frozenset({*range(0x20, 0x7F), *b"\t\r\n"})
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_AS_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


class BadFileError(NightwikiError):
    """A file cannot be read. An importer reports it with `skipped()` and goes on to the next."""

    def __init__(self, reason: str, where: str = "", line: int | None = None) -> None:
        self.reason, self.where, self.line = reason, where, line
        place = self.skipped().where
        super().__init__(f"{place}: {reason}" if place else reason)

    def skipped(self, origin: str = "") -> Skipped:
        """`origin` names the file where the code that raised knew only its text."""
        name = self.where or origin
        if self.line is None:
            return Skipped(name, self.reason)
        return Skipped(f"{name}:{self.line}" if name else f"line {self.line}", self.reason)


def encoding_of(data: bytes) -> str:
    """The Unicode form that the first bytes point to."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Spaces, digits and line ends have a zero byte in UTF-16, in any script, and always on the same side.
    head = data[:4096]
    if b"\0" in head:
        pairs = list(zip(head[::2], head[1::2], strict=False))
        little = sum(first in _PLAIN and not second for first, second in pairs)
        big = sum(second in _PLAIN and not first for first, second in pairs)
        if max(little, big) > max(1, len(pairs) / 20) and min(little, big) * 4 < max(little, big):
            return "utf-16-le" if little > big else "utf-16-be"
    return "utf-8"


def decode(data: bytes) -> str:
    """Text with no BOM and with \\n for line ends. `data` may be a prefix that ends inside a character."""
    encoding = encoding_of(data)
    if encoding == "utf-8":
        text = _utf8_or_windows_1252(data)
    else:
        text = codecs.getincrementaldecoder(encoding)("replace").decode(data)
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _utf8_or_windows_1252(data: bytes) -> str:
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    text = decoder.decode(data)
    if text.isascii() or _UNDECODED.search(text):
        # With no sign of UTF-8 before it, a last odd byte is a letter of its own and not half of one.
        text += decoder.decode(b"", final=True)
        return text if text.isascii() else mend(text)
    return text


def mend(text: str) -> str:
    """Read as Windows-1252 the bytes that `surrogateescape` kept, so a file that mixes both loses nothing."""
    return text.translate(_AS_WINDOWS_1252) if _UNDECODED.search(text) else text


def is_binary(head: bytes) -> bool:
    text = decode(head)
    controls = sum(character < " " and character not in "\t\n\f\v\x1a\x1b" for character in text)
    return controls > max(2, len(text) // 100)


def parse_json(text: str) -> Any:
    """Like `json.loads`, but takes raw control characters, and replaces half emoji, which no database stores."""
    value = json.loads(text, strict=False)
    if _SURROGATE_ESCAPE.search(text):
        whole = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return json.loads(whole)
    return value


def load_json(file: ExportFile) -> Any:
    try:
        return parse_json(decode(file.read(-1)))
    except json.JSONDecodeError as error:
        raise BadFileError(f"not valid JSON ({error.msg.removesuffix(' at')})", file.origin, error.lineno) from None
    except (RecursionError, ValueError):
        raise BadFileError("JSON that is nested too deeply or holds an endless number", file.origin) from None
