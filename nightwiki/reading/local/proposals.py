"""Whether a sentence proposes its answer, rather than saying it or asking for it."""

from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.syntax import shape_of
from nightwiki.reading.local.words import cue

SHORT_PROPOSAL = 20
_PROPOSING = cue(
    r"""propos\w+|suggest|how about|what about|what if|(?:should|shall|could|can|might) we|we (?:could|should)
    |i want to|i'd like"""
)
_MOVED = cue(r"(?:proposed|suggested|moved that)(?!.*(?:agreed|carried|approved|accepted))")
_ASKS_ANOTHER = cue(r"(?:can|could|would|will|do|did|have|are) (?:you|any\w+|some\w+)|for you")
_INQUIRING = cue(r"(?:so |and )?(?:how|what|when|where|which|who|why(?! not| don't)|is|are|was|were|does|did|has|have)")
_TENTATIVE = cue(
    r"should|could|might|maybe|perhaps|\w+'d|would|if|want|vote|recommend\w*|idea|option|prefer|think|say|unless"
)


def is_proposal(sentence: Sentence) -> bool:
    """A question with an answer in it, such as "make it 20?", proposes that answer."""
    if _ASKS_ANOTHER.search(sentence.text) or (
        sentence.asks and _INQUIRING.match(sentence.text) and not _PROPOSING.search(sentence.text)
    ):
        return False
    chance = sentence.chance("proposal")
    if sentence.part.kind == "message" and "let's" in sentence.text.casefold():
        return sentence.chance("decision", "change") < 0.6
    if sentence.part.kind == "message" and (_PROPOSING.search(sentence.text) or sentence.asks):
        if len(sentence.text.split()) > SHORT_PROPOSAL and not _PROPOSING.search(sentence.text):
            return False
        return chance > 0.2 or (sentence.asks and chance + sentence.chance("change") > 0.2)
    return (chance > 0.6 and not is_flat(sentence)) or (
        sentence.where == "minutes" and bool(_MOVED.search(sentence.text))
    )


def is_flat(sentence: Sentence) -> bool:
    """It is said outright, with none of the words that leave a thing to others."""
    return shape_of(sentence.text) == "statement" and not (
        _TENTATIVE.search(sentence.text) or _PROPOSING.search(sentence.text)
    )
