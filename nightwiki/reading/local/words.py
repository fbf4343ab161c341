"""Plain text, and the words in it that carry meaning."""

import re
from functools import lru_cache

_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,2000}\)")
_ADDRESS = re.compile(r"<?https?://[^\s>)]+>?")
_MARKUP = re.compile(r"\\(?=\W)|\*+|`+|~~|(?<!\w)_+|_+(?!\w)|</?[a-z]{1,8} ?/?>|(?<!\w):[a-z][a-z0-9_+-]{1,30}:")
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]")
_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]{1,2})?|[?!%$€£@:→]|->|\+1")


def plain(text: str) -> str:
    """Without markup, addresses and emoji."""
    text = _ADDRESS.sub("", _LINK.sub(r"\1", text))
    return " ".join(_EMOJI.sub("", _MARKUP.sub("", text)).replace("’", "'").split())


@lru_cache(maxsize=20_000)
def tokens(text: str) -> tuple[str, ...]:
    """Words and telling marks, with every number alike."""
    return tuple("0" if token[0].isdigit() else token for token in _TOKEN.findall(text.casefold().replace("’", "'")))
