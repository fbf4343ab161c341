"""The JSON that other programs rely on. Keys may be added, never renamed or removed."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from nightwiki.model.claim import Citation
from nightwiki.model.fact import Conflict, Fact, Subject, plain
from nightwiki.model.record import Record

Json = dict[str, Any]


def citation_json(citation: Citation) -> Json:
    return {
        "source": citation.source,
        "id": citation.id,
        "url": citation.url,
        "author": citation.author,
        "at": _instant(citation.at),
        "quote": citation.quote,
    }


def fact_json(fact: Fact, subjects: Mapping[str, Subject]) -> Json:
    subject = subjects.get(fact.subject)
    return {
        "id": fact.id,
        "subject": subject.name if subject else fact.subject,
        "question": fact.question,
        "statement": fact.statement,
        "value": fact.value,
        "status": fact.status,
        "valid_from": _instant(fact.valid_from),
        "learned": fact.learned.isoformat(),
        "page": subject.page if subject else None,
        "citations": [citation_json(citation) for citation in fact.citations],
    }


def conflict_json(conflict: Conflict, subjects: Mapping[str, Subject]) -> Json:
    subject = subjects.get(conflict.subject)
    return {
        "id": conflict.id,
        "fact": conflict.fact,
        "kind": conflict.kind,
        "subject": subject.name if subject else conflict.subject,
        "question": conflict.question,
        "opened": conflict.opened.isoformat(),
        "sides": [
            {
                "value": plain(side.value),
                "outdated": side.outdated,
                "citations": list(map(citation_json, side.citations)),
            }
            for side in conflict.sides
        ],
    }


def record_json(record: Record) -> Json:
    return record.model_dump(mode="json", exclude_defaults=True)


def _instant(at: datetime) -> str:
    return at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
