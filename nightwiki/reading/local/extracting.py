"""One passage's claims and rejections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from nightwiki.config.team import ProjectSettings
from nightwiki.model.claim import CLOSED, MAX_QUOTE, OPEN, Assertion, Draft, Quote, Reading, Rejection, Stance
from nightwiki.model.passage import Passage
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local import admission, proposals, refusals, rules, wording
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.choices import find_choice, find_yes_or_no, own_words
from nightwiki.reading.local.figures import date_order_in, find_figures
from nightwiki.reading.local.frames import OWN_FIELD, Frame, frame_answer
from nightwiki.reading.local.owners import find_handover, find_owners
from nightwiki.reading.local.refusals import Refusal
from nightwiki.reading.local.replies import Talk
from nightwiki.reading.local.sentences import Sentence, read_sentences
from nightwiki.reading.local.stances import stance_of
from nightwiki.reading.local.standing import stands_alone
from nightwiki.reading.local.subjects import is_coined, subject_of
from nightwiki.reading.local.vetoes import qualifiers_in
from nightwiki.reading.local.work import closing_reply, find_work
from nightwiki.reading.remit_lines import matching_lines
from nightwiki.values import Clock

_OVERRULED = ("not useful", "not lasting")
"""The tests that give way to what the team wants kept."""
_STAMP = re.compile("creat|updat|edit|resolved|closed|merged|modif|viewed", re.IGNORECASE)


def read_passage(passage: Passage, embedder: Embedder, projects: Sequence[ProjectSettings]) -> Reading:
    extraction = _Extraction(Talk(passage, read_sentences(passage, embedder), embedder), projects)
    found = [each for sentence in extraction.talk.sentences for each in extraction.read(sentence)]
    return Reading(
        tuple(each for each in found if isinstance(each, Draft)),
        tuple(dict.fromkeys(each for each in found if isinstance(each, Rejection))),
    )


@dataclass(frozen=True)
class _Extraction:
    talk: Talk
    projects: Sequence[ProjectSettings]

    def read(self, sentence: Sentence) -> Iterator[Draft | Rejection]:
        work = list(self._work(sentence))
        promised = any(draft.says.value == OPEN for draft in work)
        answers = [replace(each, weak=each.weak or promised) for each in self._answers(sentence)]
        found = [*work, *(self._admit(sentence, each) for each in answers if not promised or each.value.type != "text")]
        if not found and sentence.segment.form == "sentence":
            # The sentence is not repeated, so what is personal in it need not be looked for.
            yield Rejection(Quote(sentence.segment.part, ""), refusals.NOTHING.test, refusals.NOTHING.reason)
        elif found and admission.is_personal(sentence):
            yield _rejection(sentence, refusals.PERSONAL)
            if outcome := admission.consequence(sentence):
                drafts = (each for each in self.read(outcome) if isinstance(each, Draft))
                yield from (each for each in drafts if each.says.stance == "changes" and each.says.value.type != "text")
        else:
            yield from found

    def _answers(self, sentence: Sentence) -> list[Answer]:
        passage, segment, part = self.talk.passage, sentence.segment, sentence.part
        if segment.form == "title" or (segment.form == "field" and _STAMP.search(segment.label)):
            return []
        speaker = part.author if part.kind == "message" else None
        if speaker and (handover := find_handover(segment, passage.people)):
            return [handover]
        clock = Clock(part.at, passage.date_order or date_order_in(part.text))
        typed = find_figures(segment, clock, timeless=sentence.where == "page")
        typed += find_owners(segment, passage.people, speaker)
        if segment.form == "field" and passage.shape == "ticket":
            return [each for each in typed if each.value.type == "date" or OWN_FIELD.fullmatch(segment.label)]
        if typed:
            return [replace(each, shared=len({other.clause for other in typed}) > 1) for each in typed]
        if named := find_yes_or_no(segment) or find_choice(segment, passage.people):
            return [named]
        may_be_kept = segment.form == "sentence" and (rules.may_be_kept(sentence) or self._is_wanted(sentence))
        return [own_words(segment)] if may_be_kept else []

    def _is_wanted(self, sentence: Sentence) -> bool:
        return bool(matching_lines(self.talk.passage.wanted, sentence.text))

    def _admit(self, sentence: Sentence, answer: Answer) -> Draft | Rejection:
        value = answer.value
        asked_of = value.text if value.type == "person" and answer.changes and answer.weak else None
        if asked_of or proposals.is_proposal(sentence):
            support = self.talk.acceptance(sentence, value, asked_of)
            if support is None or (value.type == "text" and not rules.is_joint_proposal(sentence)):
                return _rejection(sentence, refusals.UNACCEPTED)
            return self._draft(sentence, answer, "changes", alone=bool(asked_of) or not answer.weak, support=support)
        verdict: Refusal | bool | None = admission.set_aside(self.talk.passage, sentence)
        if verdict is None and value.type == "text":
            verdict = rules.is_lasting(sentence) or refusals.NOTHING
        elif verdict is None:
            verdict = admission.weigh(self.talk.passage, sentence, answer)
        if isinstance(verdict, Refusal) and verdict.test in _OVERRULED and self._is_wanted(sentence):
            verdict = True
        if isinstance(verdict, Refusal):
            return _rejection(sentence, verdict)
        return self._draft(sentence, answer, stance_of(sentence, answer), alone=verdict)

    def _draft(
        self,
        sentence: Sentence,
        answer: Answer,
        stance: Stance,
        *,
        alone: bool,
        support: tuple[Quote, ...] | None = None,
    ) -> Draft:
        """`support` is None unless the sentence is an accepted proposal."""
        passage, segment = self.talk.passage, sentence.segment
        frame = self._frame(sentence, answer)
        statement = wording.state(passage, segment, answer, frame)
        if support is not None and answer.value.type != "person":
            statement = wording.agreed(statement)
        question = wording.ask(passage, segment, answer, frame)
        says = self._assertion(sentence, frame, question, statement, answer)
        # An accepted proposal is often a question, and stands by its acceptance.
        accepted = support is not None and len(sentence.text.split()) <= proposals.SHORT_PROPOSAL
        alone = alone and (accepted or stands_alone(sentence, answer, stance, frame))
        says = replace(says, stance=stance, provisional=(not alone or frame.is_vague) and not self._is_wanted(sentence))
        return Draft(_quote(sentence, answer), says, support or ())

    def _work(self, sentence: Sentence) -> Iterator[Draft]:
        if not (item := find_work(self.talk, sentence)):
            return
        passage, segment = self.talk.passage, sentence.segment
        answer = Answer(CLOSED if item.ended else OPEN, (0, 0), (0, len(segment.text)))
        frame = self._frame(sentence, answer)
        statement = wording.state_work(passage, segment, frame)
        says = self._assertion(sentence, frame, wording.shorten(statement, wording.LABEL_WORDS), statement, answer)
        says = replace(says, pool="work", work=item.work, provisional=item.ended)
        yield Draft(_quote(sentence, answer), says, (item.promise,) if item.promise else ())
        if not item.ended and (reply := closing_reply(self.talk, sentence, item.work)):
            yield Draft(Quote(reply.segment.part, reply.segment.text), replace(says, value=CLOSED, provisional=True))

    def _frame(self, sentence: Sentence, answer: Answer) -> Frame:
        asked = self.talk.question_above(sentence)
        threaded = self.talk.passage.shape == "thread" and sentence.segment.part > 0
        root = " ".join(each.text for each in self.talk.of_part(0)) if threaded else ""
        return frame_answer(self.talk.passage, sentence.segment, answer, asked.text if asked else "", root)

    def _assertion(self, sentence: Sentence, frame: Frame, question: str, statement: str, answer: Answer) -> Assertion:
        subject, kind = subject_of(self.talk.passage, frame.focus, self.projects)
        traits = {name: text for name, text in asdict(frame).items() if text} | {"or": answer.otherwise}
        if is_coined(subject, self.talk.embedder):
            traits["coined"] = subject.casefold()
        return Assertion(
            subject,
            question,
            statement,
            answer.value,
            frame.gist,
            pool=answer.value.type,
            subject_kind=kind,
            qualifiers=qualifiers_in(frame.focus),
            replaces=answer.replaces,
            traits=traits | {"where": sentence.where, "form": sentence.segment.form},
        )


def _quote(sentence: Sentence, answer: Answer) -> Quote:
    start, end = answer.clause
    text = sentence.segment.text
    if end - start > MAX_QUOTE:
        start = text.find(" ", max(start, answer.span[0] - MAX_QUOTE // 2)) + 1 if answer.span[0] > 200 else start
        end = text.rfind(" ", start, start + MAX_QUOTE)
    return Quote(sentence.segment.part, text[start:end].strip())


def _rejection(sentence: Sentence, refused: Refusal) -> Rejection:
    return Rejection(Quote(sentence.segment.part, sentence.segment.text), refused.test, refused.reason)
