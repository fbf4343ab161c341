"""What the invented company says. Braces are filled from a project, its settings and its people."""


def _words(text):
    return text.split()


def _lines(text):
    return [line.strip() for line in text.strip().splitlines()]


NOUNS = _words("""
adapter agenda alarm archive audit badge banner basket batch beacon binder board booklet bracket bridge
bundle cabinet cable calendar canvas carrier catalogue channel chart cluster column console counter courier crate
cursor dashboard depot dial digest dock drawer editor engine envelope export feed ferry filter folder form gallery
gateway gauge grid handbook harness hatch importer inbox index journal kiosk label ladder lantern launcher lobby locker
manifest map meter mirror module monitor mount nozzle outlet pallet panel parcel parser pipeline planner portal poster
printer probe pump queue rack ramp reader receipt register relay report roster router runner scanner schedule screen
sensor shelf shuttle sidebar signal socket sorter stream survey switch tablet template terminal timer toolbar tracker
trolley tunnel uploader valve vault viewer voucher wallet widget window wizard workshop
""")
ADJECTIVES = _words("""
odd slow tidy noisy blank narrow brittle crowded confusing solid rough quiet sharp stale lopsided clumsy
smooth heavy faint patchy sturdy cramped wobbly bright
""")
VERBS = _words("""
check redraw measure rename tidy rebuild compare inspect translate document rehearse split label sketch
review trim rewire sample polish benchmark
""")
TIMES = ["this morning", "after lunch", "earlier", "a minute ago", "on the train", "during the demo", "again"]
MONTHS = _words("January February March April May June July August September October November December")

ATTRIBUTES = {
    "date": ["launch date", "review date", "handover date", "pilot start", "freeze date", "delivery date"],
    "duration": ["timeout", "retention period", "warranty", "notice period", "refresh interval", "lead time"],
    "money": ["budget", "unit price", "monthly fee", "deposit", "spending cap"],
    "count": ["batch size", "seat limit", "retry limit", "minimum order", "capacity"],
    "share": ["discount", "error budget", "sampling rate", "coverage target"],
    "person": ["owner", "reviewer", "main contact"],
}

SHORT = _lines("""
    thanks!
    ok
    will look
    nice one
    ha, same here
    good catch
    makes sense
    morning all
    one sec
    :tada:
    sorry, wrong channel
    thanks {first}
    {first}, got a minute?
    welcome back {first}
""")
CHATTER = _lines("""
    Has anyone else seen the {thing} look {adjective} {time}?
    I tried to {verb} the {thing} {time} and it felt a bit {adjective}.
    The {word} {noun} reminds me of that {adjective} {noun2} we once had.
    {first}, where did you put the notes on the {thing}?
    Not sure the {noun} is to blame, the {word} {noun2} seemed {adjective} too.
    Just reading through the {word} thread, bear with me.
    Could be the {noun}, could be the {word} {noun2}, hard to say.
    Anyone up for a walk to the {word} bakery {time}?
    Here is a screenshot of the {adjective} {thing} from {time}.
    I had a go at the {word} {noun} with {first} and we got nowhere.
    Why would the {thing} need its own {noun2}?
    That {word} talk was great, especially the bit about the {adjective} {noun}.
    Looking at {ticket} now, the {noun} part is a bit {adjective}.
    Is it worth trying to {verb} the {word} {noun} first?
""")
PROSE = _lines("""
    The {thing} sits between the {noun} and the {word} {noun2}.
    Customers describe the present {word} {noun} as {adjective}.
    This section explains how to {verb} the {thing} without touching the {noun2}.
    Open the {word} {noun}, then {verb} each {noun2} in turn.
    A {adjective} {noun} usually points to trouble in the {thing}.
    See the {word} {noun2} for the background.
    People who use the {thing} often keep a {noun} beside it.
""")
STATING = _lines("""
    The {thing} {attribute} is {value}.
    For the {thing}, the {attribute} is {value}.
    Confirmed with {first}: the {attribute} of the {thing} is {value}.
    We agreed that the {thing} {attribute} will be {value}.
""")
CHANGING = _lines("""
    The {thing} {attribute} is now {value}, it was {old}.
    We changed the {thing} {attribute} from {old} to {value}.
    Update: the {attribute} of the {thing} moves to {value}.
""")
PROPOSING = ["Shall we make the {thing} {attribute} {value}?", "I suggest {value} as the {thing} {attribute}."]
ACCEPTING = ["Agreed, let's do that.", "Yes, go ahead.", "Works for me."]
WORK = _lines("""
    I will {verb} the {thing} by Friday.
    The {thing} is blocked until {first} signs off the {word} {noun}.
    {first}, can you {verb} the {word} {noun} by Thursday?
    We decided to replace the {word} {noun} with a plain {noun2}.
""")
BOT = ["Build {number} of {word}-{noun} passed.", "Deployed {word}-{noun} (run {number})."]
