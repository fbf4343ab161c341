"""Whether a later correction of the same work takes back an earlier one, though their words have little in common."""

from nightwiki.lessons.lexicon import MAKING, SMALL
from nightwiki.lessons.local.demands import numbers_in
from nightwiki.lessons.local.matters import matters_in
from nightwiki.lessons.measures import closeness
from nightwiki.lessons.reader import Wording
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import cue, plain, split_words, stem

_NEWS = cue(
    r"""(?<!from )now|any ?more|no longer|after all|instead|these days|nowadays|(?:has|have|had|\w+'(?:s|ve)) (?:\w+ )?
    (?:changed|switched|moved|left|gone|stopped|dropped|ended)|scratch that|scrap|(?<!n't )forget|back to|used to
    |(?<!you )(?:changed|switched|moved|stopped)|change of|new \w+ (?:wants|prefers|says)"""
)
_BESIDES = cue(r"also|as well|too(?=\W*$)|in addition|on top of|additionally|another|plus|one more|still|again")
MOST_CHANGED = 20
"""Where more words than this come or go, the answer was written anew, and they are chance."""
RELATED, CLOSE = 0.2, 0.45


def undoes(older: Wording, newer: Wording, embedder: Embedder) -> bool:
    """It takes two signs, since a wrong answer loses the older instruction."""
    if _BESIDES.search(plain(newer.text)):
        return False
    known = _stems(f"{older.task} {newer.task}")
    ours, theirs = _stems(older.text) - known, _stems(newer.text) - known
    (before, after), (drafted, redone) = (map(_stems, each.answers) for each in (older, newer))
    marks = ours | _few(after - before - known)
    dropped = _few(drafted - redone)
    # After a bare "Done", every word is gone.
    is_redone = len(drafted & redone) >= max(1, len(drafted) / 4)
    near = closeness(embedder, older.text, newer.text)
    is_same_matter = bool(ours & theirs or matters_in(older.text) & matters_in(newer.text)) or near >= CLOSE
    is_news = bool(_NEWS.search(plain(newer.text)))
    is_related = is_same_matter or near >= RELATED
    if marks & dropped and is_redone:
        return bool(ours & dropped) or is_related or is_news
    return (is_news and is_related) or (bool(marks & dropped) and (is_news or near >= CLOSE))


def _few(roots: set[str]) -> set[str]:
    return roots if len(roots) <= MOST_CHANGED else set()


def _stems(text: str) -> set[str]:
    said = (word.casefold().partition("'")[0] for word in split_words(plain(text)))
    worded = {
        stem(word) for word in said if word.isalpha() and len(word) > 2 and word not in SMALL and word not in MAKING
    }
    return worded | {number for number in numbers_in(text) if len(number) > 1}
