"""A digest as JSON. Keys may be added, never renamed or removed."""

from nightwiki.digest.lines import Digest, Line, plain_text
from nightwiki.queries.shapes import Json, citation_json


def digest_json(digest: Digest) -> Json:
    agenda = digest.agenda
    return {
        "day": digest.day.isoformat(),
        "headline": digest.headline,
        "quiet": digest.quiet,
        "summary": digest.summary,
        "top": list(map(_line, digest.top)),
        "thread": list(map(_line, digest.thread)),
        "problems": [problem.text for problem in digest.problems],
        "agenda": agenda
        and {
            "projects": [{"name": each.name, "points": list(map(plain_text, each.points))} for each in agenda.projects],
            "read": agenda.read,
        },
    }


def _line(line: Line) -> Json:
    return {
        "id": line.id,
        "section": line.section,
        "subject": line.subject,
        "text": plain_text(line.text),
        "citations": list(map(citation_json, line.citations)),
    }
