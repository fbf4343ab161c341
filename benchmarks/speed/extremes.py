"""One thing that is very large, as its records and the one more that follows them. `share` scales it down."""

from datetime import timedelta

from benchmarks.speed.workspace import START, Workspace, page_text

REPLIES = 5000
PAGE_CHARACTERS = 5_000_000
CLAIMS = 2000


def long_thread(seed, share):
    workspace, project = _setting(seed)
    count = int(REPLIES * share) + 2
    records = [_message(n, project, workspace.remark(project), parent="m0" if n else None) for n in range(count)]
    records[-1]["text"] = "The harbour crane budget is $9,000."
    return records[:-1], records[-1:]


def large_page(seed, share):
    workspace, project = _setting(seed)
    sections, size = [], 0
    while size < PAGE_CHARACTERS * share:
        sections.append(page_text([workspace.section(project)]))
        size += len(sections[-1]) + 2
    page = {"source": "notion", "id": "p", "kind": "page", "title": "Harbour handbook", "author": project.team[0]}
    first = page | {"at": START.isoformat(), "text": "\n\n".join(sections)}
    sections[len(sections) // 2] += "\n- The harbour crane budget is $9,000."
    return [first], [page | {"at": (START + timedelta(days=1)).isoformat(), "text": "\n\n".join(sections)}]


def large_topic(seed, share):
    """One figure, repeated and then changed."""
    workspace, project = _setting(seed)
    wordings = ["The harbour crane budget is $9,000.", "Our harbour crane budget is $9,000."]
    records = [_message(n, project, workspace.rng.choice(wordings)) for n in range(int(CLAIMS * share))]
    return records, [_message(len(records), project, "The harbour crane budget is now $9,500.")]


def _setting(seed):
    workspace = Workspace(seed)
    workspace.take(20_000)
    return workspace, workspace.projects[-1]


def _message(number, project, text, parent=None):
    at = (START + timedelta(minutes=10 * number)).isoformat()
    place = {"source": "slack", "id": f"m{number}", "kind": "message", "container": "#harbour", "parent": parent}
    return place | {"at": at, "author": project.team[number % len(project.team)], "text": text}


EXTREMES = {"thread of 5,000 replies": long_thread, "5 MB page": large_page, "topic of 2,000 claims": large_topic}
