"""General English about work: words that date a request, that only ask, that mean alike, or that exclude each other."""

from functools import cache

from nightwiki.reading.local.words import stem
from nightwiki.values.scanning import words

SMALL = words(
    """a about above across actually after afternoon again against ahead all also always am an and another any anybody
    anyone anything anyway are around as asap at away back based be because been before being below between both btw but
    by can cannot cheers could did do does doing don done down during each either else etc even ever every everything
    favor favour few for from fyi get gets getting give go goes going gonna good got gotta great had hand has have
    having he hello help her here hers hey hi him his hiya how i if im in into is it its just kindly know let lets like
    lol made make makes making may maybe me might mind mine more most much must my need needed needs never no nor not
    now of off oh ok okay on once one ones only onto or other our ours out over per please pls plz possible put putting
    quick quickly rather re ready real really regarding right same sec shall she should since so some someone something
    sorry still stuff such sure take than thank thanks that the their them then there these they thing things think this
    those though through thx time to together too under until up upon us use used uses using usual very via want wanna
    wants was way we well were what whatever when whenever where whether which while who whom whose why will with within
    without would yeah yes yet yo you your yours"""
)

OCCASIONS = words(
    """january february march april june july august september october november december jan feb mar apr jun jul aug sep
    sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thurs fri today
    tonight tomorrow yesterday morning evening last next latest upcoming current recent previous coming past fresh
    spring summer autumn winter version two three four five six seven eight nine ten attached round batch days weeks"""
)

MAKING = words(
    """write draft prepare prep create compose generate produce build compile assemble whip knock pull throw cook spin
    work handle start kick begin finish add set run bang jot type come craft drum rustle look show tell find figure try
    keep new redo refresh make do put get give need take rewrite raise open file cut sort fill"""
)
"""Verbs that ask for a thing without saying what kind of work it is."""

VAGUE = words(
    """account project team matter folks people company app service page numbers figures data info information details
    results list piece bit latest usual regular full final short little simple brief rough first second third due
    again module job entry item inc ltd corp co llc gmbh group mr mrs ms dr"""
)
"""Words that people add or drop without meaning other work."""

ACTS = """
    summarise summarize summary recap digest condense rundown synthesise synthesize synthesis
    |review check proofread proof vet audit inspect redline markup critique verify
    |reply respond answer response|deploy deployment ship release rollout roll push promote publish
    |fix repair debug troubleshoot resolve investigate diagnose|translate translation localise localize
    |schedule book arrange reserve organise organize|delete remove purge prune wipe archive drop
    |clean tidy dedupe cleanup|refactor restructure|upgrade bump update patch
    |send email mail message notify post announce
    |chase remind reminder nudge followup dunning|reconcile reconciliation rec|analyse analyze analysis explore
    |plot chart graph visualise visualize|restart reboot bounce|backup dump snapshot|restore rollback revert
    |export download extract|import upload load|order reorder restock purchase buy|pay|approve|close wrap
    |cancel|move reschedule|apply
    |triage prioritise prioritize|design mock mockup sketch wireframe|implement code|document|test|query|merge
    |commit|migrate|edit retouch|label annotate tag|transcribe transcript|research|track|print|escalate|renew rotate
    |invoice bill|quote price|refund reimburse|install provision configure|submit|log record|explain|compare|convert
    |calculate count estimate|plan|benchmark profile|scale resize|format|process|onboard|screen shortlist|rename"""
"""Each group is one thing to do."""

KINDS = """
    email mail|letter|message note|report update summary recap digest rundown overview roundup writeup status
    |deck slide presentation pitch|feedback|story|scorecard|invoice bill|quote quotation estimate
    |proposal bid tender|contract agreement|nda|msa
    |sow|lease|memo memorandum|brief briefing|agenda|minutes notes|changelog notes|newsletter bulletin|post article blog
    |tweet|caption|announcement notice|pr|commit|ticket issue bug|test|doc docs documentation guide manual readme
    |runbook playbook procedure sop|postmortem rca|spec specification prd|query sql|script|migration|dashboard
    |chart graph plot figure|spreadsheet sheet workbook|table|forecast projection|budget|model|statement|return filing
    |plan|schedule rota roster timetable|itinerary|checklist|survey questionnaire
    |ad advert advertisement posting listing
    |description copy|banner|poster flyer leaflet|logo|icon|mockup wireframe|thumbnail|photo picture image|video
    |meeting call sync|interview|flight|hotel|order po|claim|policy|faq|abstract|paper manuscript|review|reply response
    |reminder|offer|invite invitation|question|handover handoff|endpoint|function|branch|release|analysis|application
    |complaint|apology|clause|motion|timesheet|expense|refund|translation|transcript|protocol|recipe|menu|alert|form
    |roadmap|retro retrospective|standup|template|outline|essay|speech|bio|headline|reconciliation|deploy deployment"""
"""Each group is one kind of thing to make."""

SYNONYMS = """
    customer client|email message note reply|overdue late unpaid outstanding|db database|prod production live
    |supplier vendor|staff employee|week weekly|month monthly|quarter quarterly|year yearly annual|day daily
    |incident outage downtime|repo repository|k8s kubernetes|config configuration|flight fly travel trip|cv resume
    |candidate applicant|prospect lead|exec executive leadership|tweet twitter|dependency deps package|kpi metric
    |manager boss|stock inventory|cert certificate|instagram insta ig|hire starter joiner|error exception crash bug
    |competitor competitive rival|purchase buy|holiday vacation pto leave|slow latency|outreach cold prospecting
    |pricing price cost quote|ticket request|pack papers|password secret credential|expense receipt reimbursement
    |summary notes recap|update email|description jd|literature lit"""

BROADER = {
    "contract": "nda msa sow lease",
    "agreement": "nda msa sow lease",
    "social": "tweet twitter linkedin instagram facebook tiktok",
    "media": "tweet twitter linkedin instagram facebook tiktok",
    "post": "tweet caption",
    "travel": "hotel flight train",
    "code": "pr diff function script endpoint refactor implement python typescript javascript",
    "external": "customer client vendor supplier prospect partner",
    "document": "report memo letter proposal contract brief spec",
    "meeting": "standup retro oneonone",
}
"""Each word covers those beside it, which do not cover each other."""

COMPOUNDS = {
    "pull requests?|merge requests?": "PR",
    "statements? of work": "SOW",
    "purchase orders?": "PO",
    "non-disclosure agreements?": "NDA",
    "master services? agreements?": "MSA",
    "quarterly business reviews?": "QBR",
    "(?:look|go|read) over|(?:look|read) through|take a look at|mark up": "review",
    "look into|dig into": "investigate",
    "sum up": "summarise",
    "get back to|write back to": "reply to",
    "follow(?:ing)?[- ]ups?": "followup",
    "post[- ]mortems?": "postmortem",
    "stand-ups?": "standup",
    "write-ups?": "writeup",
    "mock[- ]ups?": "mockup",
    "back(?:ing)?[- ]up": "backup",
    "roll(?:ing)?[- ]back": "rollback",
    "e-mail": "email",
    "on[- ]call": "oncall",
    "1:1s?|1-1s?|one[- ]on[- ]ones?": "oneonone",
    "thank[- ]you(?= (?:note|email|letter|card|message))": "thankyou",
    "(?:help cent(?:er|re)|knowledge[- ]base|kb)": "help",
    "(?-i:US|U\\.S\\.)": "USA",
}
"""What is written in several ways or several words, and the one word for it."""

RIVALS = """
    prod production live,staging stage,sandbox,dev development,qa uat,local,demo,canary
    |ios iphone,android,web website,desktop,windows,macos mac,linux,mobile
    |customer client,investor shareholder,board,staff employee team,supplier vendor,partner reseller,press media,
    candidate applicant,prospect,regulator,auditor,exec executive leadership,parent,student pupil,donor,volunteer,
    patient,tenant,landlord|internal,external public|daily,weekly,monthly,quarterly,yearly annual
    |engineering,sales,marketing,finance,legal,support,design,hr,security|frontend,backend,mobile|inbound,outbound
    |free trial,basic starter,pro premium,enterprise,smb|domestic,international|retail,wholesale
    |unit,integration,e2e,load|payable,receivable|onboarding,offboarding|import,export|junior,senior
    |eu europe european emea,uk british,usa american,apac asia,canada canadian,latam
    |french,german,spanish,italian,japanese,portuguese,dutch,chinese,korean,polish,
    romanian,arabic,hindi,turkish,swedish,russian
    |python,javascript js,typescript ts,java,rust,golang,ruby,bash shell,sql,kotlin,swift
    |linkedin,twitter tweet,instagram,facebook,tiktok,youtube,slack,sms,blog,newsletter"""
"""In each family, work for one member is other work than work for another."""


def act_of(root: str) -> frozenset[int]:
    return _groups(ACTS).get(root, frozenset())


def kind_of(root: str) -> frozenset[int]:
    return _groups(KINDS).get(root, frozenset())


def mean_alike(a: str, b: str) -> bool:
    """Of two stems."""
    tables = map(_groups, (ACTS, KINDS, SYNONYMS))
    return {a, b} in _covering() or any(a in table and b in table and table[a] & table[b] for table in tables)


@cache
def _covering() -> set[frozenset[str]]:
    return {frozenset((stem(broad), stem(word))) for broad, listing in BROADER.items() for word in listing.split()}


@cache
def _groups(listing: str) -> dict[str, frozenset[int]]:
    """For each stem, the groups that it is in."""
    groups = [{stem(word) for word in group.split()} for group in listing.split("|")]
    return {root: frozenset(i for i, group in enumerate(groups) if root in group) for each in groups for root in each}


@cache
def rivals() -> dict[str, tuple[int, int]]:
    """For each word, its family and its place there."""
    return {
        word + ending: (family, place)
        for family, members in enumerate(RIVALS.split("|"))
        for place, member in enumerate(members.split(","))
        for word in member.split()
        for ending in ("", "s")
    }
