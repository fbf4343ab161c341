"""How messages bear on each other: which question a message answers, and whether a proposal was accepted."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from nightwiki.model.claim import MAX_QUOTE, Quote
from nightwiki.model.passage import Passage
from nightwiki.model.value import Value
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.choices import NEGATION
from nightwiki.reading.local.classifier import load_classifier, sentence_terms
from nightwiki.reading.local.owners import names_in
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import cue
from nightwiki.values import Clock, find_values, same_value
from nightwiki.values.scanning import words

SURE = 0.6
REACH = {"thread": 6, "conversation": 2}
"""How many messages on a reply may still be to the proposal."""
_APPROVING = words("+1 thumbsup white_check_mark heavy_check_mark ballot_box_with_check ok_hand approved 👍 ✅ ✔️ 👌")
_CARRIED = cue("agreed|carried|approved|accepted|passed|adopted")
_OBJECTING = words("-1 thumbsdown x no_entry 👎 ❌")


@dataclass(frozen=True)
class Talk:
    passage: Passage
    sentences: Sequence[Sentence]
    embedder: Embedder

    def of_part(self, index: int) -> list[Sentence]:
        return [each for each in self.sentences if each.segment.part == index]

    def question_above(self, sentence: Sentence) -> Sentence | None:
        """What someone else asked just before, or at the start of the thread."""
        index = sentence.segment.part
        if sentence.part.kind != "message" or not index:
            return None
        for earlier in (index - 1, 0) if self.passage.shape == "thread" else (index - 1,):
            asked = [each for each in self.of_part(earlier) if each.asks]
            if asked and asked[-1].part.author != sentence.part.author:
                return asked[-1]
        return None

    def acceptance(self, proposal: Sentence, value: Value, by: str | None = None) -> tuple[Quote, ...] | None:
        """The reply that accepted it, no quote if a reaction did, and None if nobody did. `by` is who must agree."""
        index, part = proposal.segment.part, proposal.part
        if part.kind != "message":
            return self._carried(proposal)
        rival = False
        for later in range(index + 1, min(len(self.passage.parts), index + 1 + REACH.get(self.passage.shape, 0))):
            reply = self.of_part(later)
            if not reply or reply[0].part.author == part.author or by not in (None, reply[0].part.author):
                continue
            addressed = [each for each in reply if part.author in self._names(each)]
            verdict, said = self._verdict(addressed or reply)
            if verdict != "reject" and (echo := next((each for each in reply if self._echoes(each, value)), None)):
                return (Quote(later, echo.segment.text),)
            # After a counter-proposal, a yes or no that names nobody is to that.
            if verdict != "other" and (addressed or not rival):
                quotable = verdict == "accept" and len(said.segment.text) <= MAX_QUOTE
                return (Quote(later, said.segment.text),) if quotable else None
            rival = rival or any(each.chance("proposal") > 0.5 for each in reply)
        reactions = {name.split("::")[0].strip(":"): who for name, who in part.reactions.items()}
        approvers = {who for name in _APPROVING & reactions.keys() for who in reactions[name]} - {part.author}
        return () if approvers and (by is None or by in approvers) and _OBJECTING.isdisjoint(reactions) else None

    def _carried(self, proposal: Sentence) -> tuple[Quote, ...] | None:
        """In minutes, the outcome follows within a sentence or two."""
        index, start = proposal.segment.part, proposal.segment.start
        following = takewhile(
            lambda each: each.segment.before, (s for s in self.of_part(index) if s.segment.start > start)
        )
        for each in islice(following, 2) if proposal.where == "minutes" else ():
            if _CARRIED.search(each.text) and len(each.text.split()) <= 10 and not NEGATION.search(each.text):
                return (Quote(index, each.segment.text),)
        return None

    def _names(self, sentence: Sentence) -> list[str]:
        return [name for _, name in names_in(sentence.text, self.passage.people)]

    def _echoes(self, sentence: Sentence, value: Value) -> bool:
        """It repeats the proposed figure as settled."""
        found = find_values(sentence.text, Clock(sentence.part.at, self.passage.date_order))
        settled = sentence.chance("decision", "change", "fact") > 0.3 and not (
            sentence.asks or NEGATION.search(sentence.text)
        )
        return settled and len(sentence.segment.text) <= MAX_QUOTE and any(same_value(f.value, value) for f in found)

    def _verdict(self, reply: list[Sentence]) -> tuple[str, Sentence]:
        opening = reply[:2]
        classifier = load_classifier("replies")
        vectors = self.embedder.embed([each.text for each in opening])
        read = [(classifier.chances(v, sentence_terms(s.text)), s) for v, s in zip(vectors, opening, strict=True)]
        for verdict in ("reject", "accept"):
            chances, said = max(read, key=lambda pair: pair[0][verdict])
            if chances[verdict] > SURE and not said.asks:
                return verdict, said
        return "other", reply[0]
