"""General English: words that say nothing about a question, that mean alike, or that exclude each other."""

from nightwiki.values.scanning import words

FILLERS = words(
    """a about above actually after afraid again ago ahead all almost along already also although always am an and any
    anyone anything anyway approx approximately are aren't around as at away back basically be because been before
    being below between both btw but by can can't cannot could currently definitely did didn't do does doesn't doing
    don't done down during each effective either else etc even ever every everybody everyone everything exactly far
    fine folks for from further fyi get gets getting give given gives go goes going gone gonna good got great guys had
    has have haven't having he heads hello her here hers hey hi him his how however i if ill im immediately in indeed
    instead into is isn't it its just kindly know let lets like ll lol made make makes many may me might mine more much
    must my myself need needed needs neither never no nobody none nor not note nothing now of off officially oh ok okay
    on once one only onto or other others our ours out over per please pls plus put quick quite rather re really
    reminder right roughly said same say says shall she should simply since so some someone something sorry still such
    sure take taken takes taking tbh than thank thanks that the their theirs them then there these they thing things
    think this those though through thru til till to today told tomorrow too total under unless until up upon us use
    used uses using ve very via want wants was wasn't way we well were what whatever when where whether which while who
    whole whom whose why will with within without won't would yeah yep yes yet you your yours
    agree agreed approved bump bumped bumping change changed changes changing confirmed correct correction decided
    decision delayed extended increase increased lower lowered lowering move moved moves moving postponed pushed
    pushing raise raised raises raising reduce reduced remain remains rescheduled reverted set sets shift
    shifted shifts slip slipped slips stay stays unchanged update updated date value amount number figure"""
)

KINDRED = {
    "start": """start begin began begun commence launch live open ship release ga rollout kickoff debut available
        availability""",
    "end": """end finish close stop shut shutdown decommission retire sunset terminate eol deprecate""",
    "due": "due deadline cutoff latest",
    "most": "max maximum cap limit ceiling exceed most largest biggest upper quota allowance tops",
    "least": "min minimum floor least smallest lowest",
    "cost": "cost price fee charge pay payable tariff",
    "budget": "budget spend fund pot allocate sum",
    "keep": "keep kept retain retention store hold held expire expiry ttl lapse valid purge delete lifetime erase",
    "try": "retry retries attempt try tries",
    "aim": "target goal aim sla slo promise threshold",
    "first": "first initial 1st",
    "default": "default",
    "lead": "own owner ownership lead run assignee assign responsible accountable dri handle manage drive",
    "supplier": "vendor provider supplier contractor",
    "daily": "day daily nightly",
    "weekly": "week weekly",
    "monthly": "month monthly",
    "yearly": "year yearly annual annually",
    "client": "customer client user",
    "install": "install installation fit deploy",
}
"""Words that name what is asked about a thing, not the thing."""
SETTINGS = words("most least cost budget keep try aim default")

RIVALS = (
    ("alpha", "beta", "pilot trial", "preview", "dogfood", "rc", "ga", "rehearsal dry", "prototype", "freeze"),
    ("prod production", "staging", "sandbox", "dev development", "local locally"),
    ("min minimum floor least smallest lowest", "max maximum cap ceiling largest biggest highest"),
    ("start starts begin begins opens", "end ends finish finishes closes"),
    ("ios iphone", "android", "web", "windows", "macos mac", "linux"),
    ("eu europe european", "uk british", "usa american", "apac asia", "canada"),
    ("first initial", "second", "third", "final"),
    ("hourly", "daily", "weekly", "monthly", "quarterly", "yearly annual"),
    ("spring", "summer", "autumn", "winter"),
    ("north", "south", "east", "west"),
    ("weekday weekdays", "weekend weekends", "saturdays", "sundays"),
    ("free", "basic", "standard", "pro", "premium", "enterprise"),
    ("internal", "external"),
    ("public", "private"),
    ("domestic", "international"),
    ("inbound incoming", "outbound outgoing"),
    ("upload uploads", "download downloads"),
    ("read reads", "write writes"),
    ("primary", "secondary backup deputy"),
    ("adult adults", "child children kids"),
    ("major", "minor", "patch"),
    ("p50", "p90", "p95", "p99"),
    ("q1", "q2", "q3", "q4"),
)
"""In each family, a claim that has one member answers another question than a claim that has another."""

NARROWING = words("alpha beta pilot trial preview dogfood rc rehearsal prototype freeze staging sandbox dev local")
"""Rivals that a speaker does not leave unsaid: without them, the real thing is meant."""
