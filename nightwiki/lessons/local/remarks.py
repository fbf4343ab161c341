"""A user's sentences, each with what it does: teach, ask for work, or neither."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from nightwiki.lessons.lexicon import OCCASIONS, SMALL, kind_of
from nightwiki.lessons.local import cues
from nightwiki.lessons.local.matters import matters_in
from nightwiki.lessons.local.speech import Span, own_sentences
from nightwiki.lessons.phrases import read_phrase, without_asking
from nightwiki.lessons.scopes import find_scope
from nightwiki.lessons.trained import load_classifier
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.classifier import sentence_terms
from nightwiki.reading.local.words import plain, tokens

_PLEASE = re.compile(r",? ?\b(?:please|pls|plz)\b", re.IGNORECASE)
_JOINT = re.compile(r",? (?:and|but) |[,;:] | [-—–]+ |—| (?=\()")


@dataclass(frozen=True)
class Remark:
    span: Span
    text: str
    """As written."""
    chances: Mapping[str, float]
    """Of lesson, request, occasion, question, chat and personal."""

    @property
    def kind(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def is_private(self) -> bool:
        return bool(cues.PRIVATE.search(plain(self.text))) or self.chances["personal"] > 0.45


def as_heard(text: str) -> str:
    """Full stops and "please" are habits of typing, and say nothing."""
    return (_PLEASE.sub("", plain(text)) or plain(text)).strip(" ,.")


def remark_terms(text: str) -> set[str]:
    """Its words, and its shape with the subject matter left out, which carries over to other trades."""
    core = without_asking(cues.without_lead_in(text))
    shape = ["^", *(_shape(token) for token in tokens(core)), "$"]
    shape = [token for last, token in pairwise(["", *shape]) if token != last]
    terms = sentence_terms(text) | {f"shape:{a} {b}" for a, b in pairwise(shape)} | {f"opens:{shape[1:3]}"}
    terms |= {f"first:{word}" for word in tokens(core)[:1]}
    marks = {name for name, pattern in cues.MARKS.items() if pattern.search(text)}
    marks |= {"scope"} if find_scope(core) else set()
    marks |= {f"opens {name}" for name, pattern in cues.OPENINGS.items() if pattern.match(core)}
    marks |= {"matter"} if matters_in(core) else set()
    marks |= {"dated"} if "DATE" in shape else set()
    marks |= {"asks for a thing"} if any(w.is_head and kind_of(w.stem) for w in read_phrase(core).words) else set()
    # Thrice, so that the penalty on large weights holds these back less than a single word.
    return terms | {f"mark:{name}:{copy}" for name in marks for copy in range(3)}


def read_remarks(text: str, embedder: Embedder, *, seeks_task: bool) -> list[Remark]:
    """`seeks_task` is for a turn that has to hold a request, since none came before it."""
    remarks = [_remark(text, span, embedder) for span in own_sentences(text)]
    has_task = any(remark.kind == "request" for remark in remarks)
    return [part for each in remarks for part in _parts(text, each, embedder, seeks_task and not has_task)]


def _shape(token: str) -> str:
    if token in OCCASIONS:
        return "DATE"
    return token if token in SMALL or not token.isalpha() else "WORDS" if token.endswith("s") else "WORD"


def _remark(text: str, span: Span, embedder: Embedder) -> Remark:
    said = text[span.start : span.end]
    chances = load_classifier("remarks").chances(embedder.embed([as_heard(said)])[0], remark_terms(as_heard(said)))
    return Remark(span, said, chances)


def _parts(text: str, whole: Remark, embedder: Embedder, seeks_task: bool) -> list[Remark]:
    """One sentence may ask and teach: "draft the memo, and keep it to a page"."""
    if whole.is_private or whole.kind == "question" or (whole.kind == "lesson" and not seeks_task):
        return [whole]
    for joint in list(_JOINT.finditer(whole.text))[:6]:
        head = Span(whole.span.start, whole.span.start + joint.start())
        tail = Span(whole.span.start + joint.end(), whole.span.end)
        asked, taught = _remark(text, head, embedder), _remark(text, tail, embedder)
        is_long = min(len(without_asking(asked.text).split()), len(taught.text.split())) >= 2
        if not is_long or taught.chances["lesson"] <= 0.7:
            continue
        if asked.chances["request"] > 0.6 and not cues.ANNOUNCES.search(asked.text):
            return [asked, taught]
        if whole.kind != "lesson" and taught.chances["lesson"] > 0.85:
            # The first part is its reason.
            return [Remark(whole.span, whole.text, taught.chances)]
    return [whole]
