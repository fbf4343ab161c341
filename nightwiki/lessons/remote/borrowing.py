"""Noticing a reply's wording that came from a tool's result, which anyone may have written."""

import re
from collections.abc import Iterable

RUN = 5
"""So many words in a row are not shared by chance."""

_WORD = re.compile(r"\w+")
_ADDRESS = re.compile(r"(?:(?<=://)|(?<=\w@))[\w-]+(?:\.[\w-]+)+")


class Borrowing:
    def __init__(self, trusted: Iterable[str], results: Iterable[str]) -> None:
        self._trusted, self._results = _plain(trusted), _plain(results)

    def shows_in(self, text: str) -> bool:
        """Whether it names a host that no trusted text does, or shares a run of words with a result alone."""
        if any(_plain([host]) not in self._trusted for host in _ADDRESS.findall(text)):
            return True
        words = _WORD.findall(text.lower())
        runs = (f" {' '.join(words[start : start + RUN])} " for start in range(len(words) - RUN + 1))
        return any(run in self._results and run not in self._trusted for run in runs)


def _plain(texts: Iterable[str]) -> str:
    return "|".join(f" {' '.join(_WORD.findall(text.lower()))} " for text in texts)
