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
    spring summer autumn winter version two three four five six seven eight nine ten attached round batch"""
)

MAKING = words(
    """write draft prepare prep create compose generate produce build compile assemble whip knock pull throw cook spin
    work sort handle start kick begin finish add set run bang jot type come craft drum rustle look show tell find
    figure try keep new"""
)
"""Verbs that ask for a thing without saying what kind of work it is."""

SYNONYMS = """
    reply respond answer response|email mail e-mail message note letter|summary summarise summarize recap digest rundown
    overview roundup tldr writeup|deck slides presentation slide|review check proofread vet audit inspect
    |deploy ship release rollout roll push promote publish|fix repair debug troubleshoot resolve investigate diagnose
    |customer client|invoice bill|report update|schedule book arrange organise organize reserve plan
    |meeting call sync|minutes notes|pr pull|bug defect issue ticket|doc docs documentation document
    |contract agreement|quote quotation estimate|chase remind reminder nudge dunning follow followup
    |overdue late unpaid outstanding|translate translation localise localize|chart graph plot figure
    |spreadsheet sheet workbook|query sql|db database|prod production live|ad advert advertisement posting listing
    |supplier vendor|staff employee|week weekly|month monthly|quarter quarterly|year yearly annual|day daily
    |postmortem mortem rca|incident outage|upgrade bump update|delete remove purge clean cleanup prune
    |forecast projection|rota roster|photo picture image|article post|repo repository|k8s kubernetes
    |reconcile reconciliation rec|config configuration|spec specification prd|test spec|flight fly travel trip
    |cv resume|candidate applicant|prospect lead|changelog notes|order reorder restock purchase buy
    |exec executive leadership|mockup mock wireframe|redline markup review|refund reimburse|tweet twitter"""

RIVALS = """
    prod production live,staging stage,sandbox,dev development,qa uat,local,demo,canary
    |ios iphone,android,web website,desktop,windows,macos mac,linux,mobile
    |customer client,investor shareholder,board,staff employee team,supplier vendor,partner reseller,press media,
    candidate applicant,prospect,regulator,auditor,exec executive leadership,parent,student pupil,donor,volunteer,
    patient,tenant,landlord|internal,external public|daily,weekly,monthly,quarterly,yearly annual
    |engineering,sales,marketing,finance,legal,support,design,hr,security|frontend,backend|inbound,outbound
    |free trial,basic starter,pro premium,enterprise,smb|domestic,international|retail,wholesale
    |unit,integration,e2e,load|payable,receivable|onboarding,offboarding|import,export|junior,senior
    |eu europe european emea,uk british,usa american,apac asia,canada canadian,latam
    |french,german,spanish,italian,japanese,portuguese,dutch,chinese,korean,polish
    |python,javascript js,typescript ts,java,rust,golang,ruby,bash shell,sql,kotlin,swift
    |linkedin,twitter tweet,instagram,facebook,tiktok,youtube,slack,sms,blog,newsletter"""
"""In each family, work for one member is other work than work for another."""


@cache
def synonyms() -> dict[str, frozenset[int]]:
    """For each stem, the groups that it is in."""
    groups = [{stem(word) for word in group.split()} for group in SYNONYMS.split("|")]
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
