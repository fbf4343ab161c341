"""Who owns what: a name beside a label, in a sentence about responsibility, or the speaker's own claim to it."""

import re
from collections.abc import Iterator, Sequence

from nightwiki.model.passage import Person
from nightwiki.model.people import LONGEST_NAME, WORD, name_key
from nightwiki.model.value import Value
from nightwiki.reading.local.answer import Answer, Span
from nightwiki.reading.local.clauses import clause_around
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import cue
from nightwiki.values.scanning import words

Named = tuple[Span, str]

_ALSO_WORDS = words(
    "will may mark bill grant pat sue rob art april june hope max dawn chase drew ray page an do so the"
)
_ADVERBS = r"(?:(?:now|also|still|kindly|officially|currently|already|formally|just) )*"
_HELPING = r"(?:'s|'m|'ll|'ve| is| am| are| has| have| will| shall| to)?"
_WILL = rf"{_HELPING} {_ADVERBS}(?:(?:be|been|going to|agreed to) )?{_ADVERBS}"
_TAKES = r"""(?:tak(?:es?|en|ing)|took) (?:(?:\S+ ){0,4}?over|on|ownership of|charge of)|pick(?:s|ed|ing)? up
    |inherit(?:s|ed|ing)?|step(?:s|ped|ping)? in|replac(?:es|ing)|the new (?:\S+ ){0,2}(?:owner|lead)"""
_OWNS = r"""own(?:s|ing)?|lead(?:s|ing)?|run(?:s|ning)?|manag(?:es?|ing)|handl(?:es?|ing)|driv(?:es?|ing)|chair(?:s
    |ing)?|coordinat(?:es?|ing)|maintain(?:s|ing)?|oversee(?:s|ing)?|head(?:s|ing)? up|look(?:s|ing)? after|sign(?:s
    |ing)? off|(?:remains )?(?:responsible|accountable) for|in charge of|on point for|(?:the|our
    |your) (?:\S+ ){0,3}?(?:owner|lead|dri|contact|manager|maintainer|approver|chair|coordinator
    |officer|director|editor)"""
_TAKES_OVER = re.compile(_WILL + cue(_TAKES).pattern, re.IGNORECASE)
_IS_OWNER = re.compile(_WILL + cue(_OWNS).pattern, re.IGNORECASE)
_DOES = re.compile(
    rf"(?:(?:'s| is) {_ADVERBS}[a-z]{{2,}}ing| will {_ADVERBS}[a-z]+| [a-z]{{2,}}[^\Wsu]s(?= (?:all|the|every|our) )) "
)
_TALKS = cue(
    r"""(?:talk|say|ask|join|present|speak|wait|look|think|hop|try|go|com|leav|want|need|like|note|plann?|suggest
    |propos|wonder|gett?|be|hav)(?:e|es|s|ing)?"""
)
_I_TAKE = re.compile(rf"{_WILL}tak(?:e|ing) (?=the |th(?:is|at) one|it from)(?!\w+ \w+ off\b)", re.IGNORECASE)
_ASKED_TO_TAKE = re.compile(
    r"[,:]? (?:(?:can|could|would|will) you|(?:do you )?want to)(?: please)? "
    r"(?:take(?! a )(?: over| on)?|own|lead|pick up)\b",
    re.IGNORECASE,
)
_HANDED = cue(
    r"""(?:(?:hand(?:ed|ing|s)?|pass(?:ed|es|ing)|reassign\w*|transferr\w+|giving)(?: \S+){0,6}? to|(?:goes|moves
    |going|moving) to|now (?:owned|led|run|managed|handled) by|now (?:belongs to|sits with|with)) @?\Z"""
)
_HELD = cue(
    r"""(?:(?:owned|led|run|managed|handled|maintained|chaired|coordinated|overseen) by|assigned to|belongs to
    |(?:sits|rests|stays|remains) with|(?:owner|lead|dri|contact|manager|approver|pm)(?: (?:for|of
    |on)(?: \S+){1,5})?\s(?:is|will be|remains)(?: now)?) @?\Z"""
)
_MINE = cue(r"(?:is|are|it's|that's|one's) (?:now )?(?:mine|with me)(?: now)?|(?:with|to) me(?=\W*\Z)")
_LEAVE = cue(r"leave|give|assign|hand")
_ROLE = cue(
    r"""owners?|lead|assignee|assigned|dri|responsible|accountable|contact|manager|approver|sponsor|maintainer
    |captain|coordinator|director|officer|head|pm|person|who|driver|editor|engineer|designer"""
)
_NO_ROLE = cue(
    r"""present|attend\w*|apolog\w+|absent|regrets|authors?|by|cc|from|to|thanks|participants?|note.?takers?|scribe
    |notes|minutes|reporter|creator|watchers?|review\w*|speakers?|presenters?|guests?|chair|host|facilitator
    |moderator|name"""
)
_FULL_NAME = re.compile(r"@?[A-Z][^\W\d_]+(?:[ '-][A-Z][^\W\d_]+){1,2}")


def names_in(text: str, people: Sequence[Person]) -> list[Named]:
    aliases = {alias: person.name for person in people for alias in person.aliases}
    found = list(WORD.finditer(text)) if aliases else []
    keys = [name_key(word[0]) for word in found]
    named: list[Named] = []
    for place, word in enumerate(found):
        if named and word.start() < named[-1][0][1]:
            continue
        for size in range(min(LONGEST_NAME, len(found) - place), 0, -1):
            alias = " ".join(keys[place : place + size])
            if alias in aliases and (alias not in _ALSO_WORDS or word[0].istitle()):
                named.append(((word.start(), found[place + size - 1].end()), aliases[alias]))
                break
    return named


def person(name: str) -> Value:
    return Value("person", name_key(name), name)


def find_owners(segment: Segment, people: Sequence[Person], speaker: str | None) -> list[Answer]:
    """`speaker` is who "I" means: nobody in a page, which many edit."""
    named = names_in(segment.words, people)
    if labelled := _labelled(segment, named):
        return [labelled]
    found = list(_in_sentence(segment.words, named, speaker)) if segment.form == "sentence" else []
    answers = []
    for span, name, changes, weak in found:
        clause = clause_around(segment, span, [other[0] for other in found if other[0] != span])
        former = (n for (start, _), n in named if n != name and segment.words[:start].endswith(("from ", "from @")))
        old = next(former, None) if changes else None
        masked = (*(each for each, _ in named), *(each.span() for each in _MINE.finditer(segment.words)))
        answers.append(Answer(person(name), span, clause, masked, person(old) if old else None, changes, weak))
    return answers


def _labelled(segment: Segment, named: list[Named]) -> Answer | None:
    text, label = segment.words, segment.column or segment.label
    body = text[segment.body :].strip("*_ .")
    if not segment.body or any(start < segment.body for (start, _), _ in named if segment.form != "cell"):
        return None
    if _NO_ROLE.search(label) and not _ROLE.search(label) and not _ROLE.match(body):
        return None
    inside = [each for each in named if each[0][0] >= segment.body]
    whole = (0, len(text))
    if len(inside) == 1:
        (start, end), name = inside[0]
        before = text[segment.body : start].strip("*_@[ ")
        duty = segment.form == "cell" and not re.search(r"\d", segment.label) and named == inside
        if (not before or _ROLE.fullmatch(before.rstrip(": "))) and re.match(r"[*_ .]*(?:\Z|[,(\]]|only)", text[end:]):
            return Answer(person(name), (start, end), whole, weak=not (_ROLE.search(f"{label} {before}") or duty))
    elif not inside and _ROLE.search(label) and _FULL_NAME.fullmatch(body) and not re.search("(?i)team|group", body):
        return Answer(person(body.lstrip("@")), (segment.body, len(text)), whole)
    return None


def _in_sentence(text: str, named: list[Named], speaker: str | None) -> Iterator[tuple[Span, str, bool, bool]]:
    """Each owner: where, who, whether it is a hand-over, and whether the words only hint at ownership."""
    selves = [(me.span(), speaker) for me in re.finditer(r"\b[Ii]\b", text)] if speaker else []
    for (start, end), name in [*named, *selves]:
        own = text[start:end] in "Ii"
        if text[:start].endswith((" and ", " & ", " or ")) and any(0 < start - e <= 5 for (_, e), _ in named):
            continue
        if verb := _TAKES_OVER.match(text, end) or (own and _I_TAKE.match(text, end)):
            yield (start, end), name, True, False
        elif verb := _IS_OWNER.match(text, end):
            # "I'm running the tests" tells of the moment.
            yield (start, end), name, " now" in verb[0], own and not re.search("own|respons|charge|lead", verb[0])
        elif not own and _HANDED.search(text, 0, start) and not text.startswith("'s", end):
            yield (start, end), name, True, False
        elif not own and _HELD.search(text, 0, start):
            yield (start, end), name, False, False
        elif not own and (verb := _DOES.match(text, end)) and not _TALKS.search(verb[0]):
            yield (start, end), name, False, speaker is not None or " will " in verb[0]
    if speaker and (mine := _MINE.search(text)):
        taken = "now" in mine[0] or bool(_LEAVE.match(text))
        if taken or not mine[0].startswith(("to", "with")):
            yield mine.span(), speaker, taken, not taken


def find_handover(segment: Segment, people: Sequence[Person]) -> Answer | None:
    """Someone is asked to take a thing over. It is a change, and a weak one until they agree."""
    named = names_in(segment.words, people)
    for span, name in named:
        if asked := _ASKED_TO_TAKE.match(segment.words, span[1]):
            masked = (asked.span(), *(each for each, _ in named))
            return Answer(person(name), span, (0, len(segment.text)), masked, changes=True, weak=True)
    return None
