"""The matters that instructions commonly settle, and the answers that exclude each other."""

from functools import lru_cache

from nightwiki.reading.local.words import cue

_CHOICES = (
    "bullets?|bulleted,prose|paragraphs?|narrative,tables?|tabular,numbered",
    "pdfs?,docx|word (?:doc\\w*|files?|format)|(?:as|in) word,csvs?,xlsx|excel,json,ya?ml,markdown,html,plain text"
    ",google (?:docs?|sheets?),pptx|powerpoint,parquet,xml",
    "pngs?,svgs?,jpe?gs?,webp,tiffs?,eps",
    "formal\\w*|professional,casual\\w*|informal\\w*|friendly|chatty|relaxed|playful|conversational",
    "short\\w*|brief|concise|terse,detailed|longer|thorough|in depth",
    "british|uk (?:english|spelling),american|us (?:english|spelling)",
    "english,french,german,spanish,italian,dutch,portuguese,japanese",
    "usd|dollars?,eur|euros?,gbp|pounds|sterling,chf|francs,yen|jpy",
    "metric|celsius|kilo\\w+|km|grams|metres|meters,imperial|fahrenheit|miles|inches|ounces|feet",
    "bar (?:chart|graph)s?,line (?:chart|graph)s?,pie",
    "snake.case,kebab.case,camel ?case,title case,sentence case",
    "apa,mla,chicago,harvard,vancouver,bluebook,ieee",
    "npm,pnpm,yarn,bun",
    "squash\\w*,rebase,merge commits?",
    "mean|average,median",
    "utc|gmt,local time,cet,eastern|est,pacific|pst",
    "mondays?,tuesdays?,wednesdays?,thursdays?,fridays?,saturdays?,sundays?",
    "mornings?,afternoons?,evenings?",
    "daily,weekly,fortnightly,monthly,quarterly,yearly|annually",
    "top|start|beginning|first|front,bottom|end|last",
    "ascending|oldest first,descending|newest first,alphabetical\\w*",
    "slack,e-?mail,phone,sms,whatsapp",
    "tabs,spaces",
    "first person,second person,third person",
    "past tense,present tense|imperative",
    "first names?,surnames?|last names?",
    "net|excluding|ex,gross|including|inclusive",
    "portrait|vertical,landscape|horizontal,square",
    "light|white,dark|black",
    "red,blue|navy,green|teal,orange|amber,purple,grey|gray,yellow",
    "inline|in the body,attach\\w*,link\\w*",
)
_MATTERS = (
    r"words?|pages?|pager|sentences?|paragraphs?|lines?|characters?|short\w*|long\w*|brief|length|concise",
    r"cc|bcc|copy|copied|loop in",
    r"sign\w*[- ]off|sign(?:ed)?|signature|regards|cheers|sincerely",
    r"sort\w*|order(?:ed)? by|group\w*|rank\w*|organi[sz]e\w*",
    r"round\w*|decimals?|nearest|whole numbers?|significant",
    r"tone|voice|\w*formal|casual|friendly|warm|firm|blunt|polite|gentle",
    r"(?:open|start|lead|begin)s? with|greet\w*|dear",
    r"approv\w+|review\w*|sign[- ]off from|run it (?:by|past)",
    r"save\w*|stor\w+|folder|directory|upload\w*|drive|bucket",
    r"nam(?:e|ed|ing)|prefix\w*|titled?|subject line",
    r"send|sent|post|go(?:es)? to|route|assign\w*|channel",
    r"fonts?|typeface|\d+ ?pt",
    r"cit\w+|references?|footnotes?|apa|mla|chicago|harvard",
    r"dates?|iso|dd|yyyy",
)
CHOICES = tuple(tuple(cue(answer) for answer in family.split(",")) for family in _CHOICES)
MATTERS = tuple(map(cue, _MATTERS))


@lru_cache(maxsize=5_000)
def choices_in(text: str) -> frozenset[tuple[int, int]]:
    """Each as a family and its answer."""
    return frozenset(
        (family, place)
        for family, answers in enumerate(CHOICES)
        for place, each in enumerate(answers)
        if each.search(text)
    )


@lru_cache(maxsize=5_000)
def matters_in(text: str) -> frozenset[int]:
    own = {place for place, matter in enumerate(MATTERS) if matter.search(text)}
    return frozenset(own | {len(MATTERS) + family for family, _ in choices_in(text)})
