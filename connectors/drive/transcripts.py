"""WebVTT and SubRip meeting transcripts, as one paragraph for each turn."""

import html
import re
from collections.abc import Iterator

from connectors.drive.document import Document, blocks

_TIMING = re.compile(r"^[ \t]*[\d:.,]+[ \t]+-->[ \t]+[\d:.,]+.*$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_TAG = re.compile(r"</?[\w:.]+(?:\s[^<>]*)?>")
_NAMED = re.compile(r"((?:[^\s:,?!]+,? ){0,4}[^\s:,?!]+): (.*)")


def is_transcript(head: str) -> bool:
    return head.lstrip().startswith("WEBVTT") or bool(re.match(r"\s*\d+\n[\d:,]+ --> ", head))


def from_transcript(text: str) -> Document:
    turns: list[tuple[str, list[str]]] = []
    for named, words in _spoken_lines(text):
        if not turns or named not in ("", turns[-1][0]):
            turns.append((named, []))
        # Rolling captions show each line twice.
        if turns[-1][1][-1:] != [words]:
            turns[-1][1].append(words)
    paragraphs = (f"{speaker}: {' '.join(said)}" if speaker else " ".join(said) for speaker, said in turns)
    return Document(blocks(paragraphs), living=False)


def _spoken_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line with its speaker, or with none where the last one goes on."""
    has_voices = bool(_VOICE.search(text))
    for cue in _TIMING.split(text)[1:]:
        payload = re.split(r"\n[ \t]*\n", cue, maxsplit=1)[0]
        for line in payload.splitlines():
            speaker = html.unescape(voice[1]).strip() if (voice := _VOICE.search(line)) else ""
            words = " ".join(html.unescape(_TAG.sub("", line)).split())
            if not has_voices and (named := _NAMED.fullmatch(words)) and _is_name(named[1]):
                speaker, words = named[1], named[2]
            if words:
                yield speaker, words


def _is_name(text: str) -> bool:
    """Tells "Ana de Vries:" from "The plan is this:"."""
    words = text.partition(" (")[0].split()
    return (
        len(words) == 1 or not (words[0][0].islower() or words[-1][0].islower()) or (len(words) == 2 and text.islower())
    )
