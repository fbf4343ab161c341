"""Plain text, and the words in it that carry meaning."""

import re
from functools import cache, lru_cache

import snowballstemmer

from nightwiki.reading.local.lexicon import FILLERS, KINDRED, SETTINGS

BLANK = "□"
"""Stands where an answer was taken out."""

_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,2000}\)")
_ADDRESS = re.compile(r"<?https?://[^\s>)]+>?")
_EMPTY = re.compile(r"\]?\(\s*\)")
_MARKUP = re.compile(r"\\(?=\W)|\*+|`+|~~|(?<!\w)_+|_+(?!\w)|</?[a-z]{1,8} ?/?>|(?<!\w):[a-z][a-z0-9_+-]{1,30}:")
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]")
_WORD = re.compile(r"\d+(?:\.\d+)+|[A-Z]-\d+|[^\W_]+(?:'[a-z]{1,2})?|[.,:(□]")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]{1,2})?|[?!%$€£@:→]|->|\+1")


def plain(text: str) -> str:
    """Without markup, addresses and emoji."""
    text = _EMPTY.sub("", _ADDRESS.sub("", _LINK.sub(r"\1", text)))
    return " ".join(_EMOJI.sub("", _MARKUP.sub("", text)).replace("’", "'").split())


@lru_cache(maxsize=20_000)
def tokens(text: str) -> tuple[str, ...]:
    """Words and telling marks, with every number alike."""
    return tuple("0" if token[0].isdigit() else token for token in _TOKEN.findall(text.casefold().replace("’", "'")))


@lru_cache(maxsize=20_000)
def split_words(text: str) -> tuple[str, ...]:
    """As written, with the pauses between them, and with `snake_case` and `camelCase` names taken apart."""
    return tuple(word for match in _WORD.findall(text) for word in _CAMEL.split(match.removesuffix("'s")))


def is_content(word: str) -> bool:
    folded = word.casefold()
    if folded in FILLERS or folded.partition("'")[0] in FILLERS:
        return False
    return len(word) > 1 or word.isdigit() or word.isupper()


def content_words(text: str) -> list[str]:
    return list(filter(is_content, split_words(text)))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    stemmed: str = snowballstemmer.stemmer("english").stemWord(word.casefold())
    return stemmed


def kin(word: str) -> str | None:
    """The attribute that the word names, such as a cost or an upper limit."""
    return _kindred().get(stem(word))


def names_a_setting(text: str) -> bool:
    """Whether it speaks of a price, a limit or a target, which people set, unlike what they only count."""
    return any(kin(word) in SETTINGS for word in content_words(text))


@lru_cache(maxsize=20_000)
def names_a_limit(text: str) -> bool:
    return any(kin(word) in ("most", "least", "aim") for word in content_words(text))


def naming_words(text: str) -> list[str]:
    """The content words that say which thing is meant."""
    return [word for word in content_words(text) if not kin(word)]


def cue(pattern: str) -> re.Pattern[str]:
    """Whole words in any case. Line breaks in the pattern are only layout."""
    joined = re.sub(r"\n\s*", "", pattern)
    return re.compile(rf"(?<![\w'])(?:{joined})(?!\w)", re.IGNORECASE)


@cache
def _kindred() -> dict[str, str]:
    return {stem(word): name for name, members in KINDRED.items() for word in members.split()}
