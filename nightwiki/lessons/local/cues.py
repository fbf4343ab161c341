"""Words that say how long an instruction holds, and words that only lead up to one."""

import re

from nightwiki.reading.local.words import cue

STANDING = cue(
    r"""always|never(?! ?mind)|from (?:now|here|today) on\w*|(?:going|moving) forward|in (?:the )?future|next time
    |for (?:the )?future|(?:every|each|any) time|whenever|by default|as a rule|house (?:style|rule)|henceforth|ever
    |standing (?:rule|instruction|order)|remember(?! when)|keep in mind|any ?more|no longer|new (?:rule|policy)"""
)
HEREAFTER = cue(
    r"from (?:now|here) on|going forward|in (?:the )?future|next time|future reference|but always|and always"
)
ONCE = cue(
    r"""(?<!not )(?<!not just )(?<!not only )(?:(?:just|only) (?:for )?(?:this once|this one|today|now)|this once
    |(?<!not just for )(?:this time|for now|for today|today only)|for this (?:one|\w+ only)|this (?:one|\w+) only
    |on this (?:one|occasion)|one[- ]off(?! \w+s\b)|one[- ]time (?:thing|exception)|(?:an|one) exception|exceptionally
    |in this (?:case|instance)|(?:just|only) (?:for )?this \w+|temporarily|(?:don't|do not|no need to) (?:remember
    |save|memori[sz]e) (?:this|that|it))"""
)
PRIVATE = cue(
    r"""(?:off|out|is|am|i'm|he's|she's|called in|feeling|been) (?:sick|ill|unwell|depressed|diabetic|dyslexic|autistic)
    |on (?:\w+ )?leave|pregnant|bereavement|migraines?|chemo\w*|adhd|diagnosed with|(?:my|his|her|(?-i:[A-Z])\w+'s)
    [ ](?:salary|pay|raise|bonus|surgery|therapy|therapist|diagnosis|doctor|medication|illness|anxiety|depression
    |performance review)|(?:on|onto) a (?:pip|performance (?:improvement )?plan)|burn(?:ed|t) out
    |underperform\w+ (?:lately|again)
    |(?:he|she)(?:'s| is) underperforming"""
)
ANNOUNCES = cue(
    r"""change of plans?|heads[- ]up|new (?:rule|policy|process|guidance|format|convention)|(?:we|they)(?:'ve| have)?
    [ ](?:changed|switched|moved to|adopted|stopped|dropped)|now (?:wants?|prefers?|needs?|requires?|go(?:es)?)"""
)
CONTRAST = cue(r"instead|rather than|not|don't|do not|no|stop|avoid|without|skip|drop|leave out|too \w+")
MARKS = {
    "standing": STANDING,
    "once": ONCE,
    "announces": ANNOUNCES,
    "contrast": CONTRAST,
    "norm": cue(r"should(?:n't)?|must|ha(?:s|ve) to|needs? to|supposed to|prefers?|likes?|hates?|wants|expects?|only"),
    "habit": cue(r"(?:we|i|they) (?:don't |do not |only |all )?(?:use|say|write|call|put|do|keep|send|go|work|quote)"),
    "past": cue(r"was|were|did|had|\w{3,}ed|went|came|got|sent"),
    "limit": cue(r"under|at (?:most|least)|max(?:imum)?|no (?:more|longer) than|tops|or (?:less|fewer)|limit"),
    "asks": re.compile(r"\?\W*$"),
}
OPENINGS = {
    "manner": cue(
        r"""use|keep|put|leave|lead|start|end|open with|close with|sign|include|exclude|avoid|skip|drop|lose|omit|stick
        |show|group|sort|order|round|limit|name|label|cc|bcc|copy|cite|link|flag|highlight|bold|address|refer|spell|be
        |make (?:it|them|these|sure)|(?:write|give|format|structure) (?:it|them|these)|prefix|attach|mention|say"""
    ),
    "ban": cue(r"don't|dont|do not|never|no|stop \w+ing|less|fewer|too|way too"),
    "work": cue(
        r"""(?:write|draft|prepare|create|make|build|generate|put together|pull|do|give me|get me|set up|add|find|plan)
        [ ](?:up )?(?:an?|the|me|my|our|this|some)|summari[sz]e|review|fix|help|explain|translate|reply|analy[sz]e"""
    ),
    "next step": cue(
        r"(?:send|post|ship|merge|run|deploy|submit|push|save|try|share|publish|do) (?:it|that|again)\W*$"
    ),
}
_LEAD_IN = cue(
    r"""^(?:(?:no+|nope|nah|yes|yeah|yep|ok(?:ay)?|hm+|ugh|ah|oops|wait|well|sorry|right|good|great|nice|perfect|fine
    |close|almost|better|cool|lovely|thanks|thank you|not quite|wrong|hi|hey|hello|again|look|note|remember|important
    |reminder|correction|update|(?:quick )?heads[- ]up|first|second|third|lastly|finally|i should(?:'ve
    | have) said|(?:that's|this is|looks|that looks|mostly) (?:\w+ )?(?:good|great|fine|right
    |wrong|better|close)|(?:just )?(?:one|a|another) (?:\w+ )?(?:thing|note|nit|request|tweak
    |correction)(?: tho(?:ugh)?)?
    |(?:small|quick|minor) (?:thing|note|nit|correction)|new rule)(?= ?[,.:;!—–]| -| but)
    |oh|and|but|also|so|actually|btw|by the way|fyi|p\.?s|please|pls|for (?:future reference|the future|next time)
    |from now on|going forward|in (?:the )?future|next time(?! you| we| i\b)|(?:remember|note|keep in mind) that
    |remember to|just so you know)"""
)


def without_lead_in(text: str) -> str:
    while (match := _LEAD_IN.match(text)) and (rest := text[match.end() :].lstrip(" ,.!:;-—–")):
        text = rest
    return text
