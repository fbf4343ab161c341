"""A digest as a run of rows, which the terminal, Markdown and Slack each give their own markup."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from nightwiki.digest.lines import HEADINGS, Agenda, Digest, Line, Problem, Span, Text
from nightwiki.digest.wording import spans


@dataclass(frozen=True, slots=True)
class Row:
    kind: Literal["title", "heading", "item", "remark"]
    text: Text
    ids: tuple[str, ...] = ()


def top_rows(digest: Digest) -> Iterator[Row]:
    yield Row("title", spans(digest.headline))
    yield from line_rows(digest.top)
    if digest.summary:
        yield Row("remark", spans(f"{digest.summary}."))
    if digest.problems:
        yield Row("heading", spans("Not read"))
        yield from map(_problem_row, digest.problems)


def _problem_row(problem: Problem) -> Row:
    if problem.id is None:
        return Row("item", spans(problem.text))
    return Row("item", spans(problem.text, " · ", Span(problem.id, strong=True)), (problem.id,))


def line_rows(lines: Iterable[Line]) -> Iterator[Row]:
    for section, alike in groupby(lines, lambda line: line.section):
        yield Row("heading", spans(HEADINGS[section]))
        yield from (Row("item", with_id(line, line.text), line.ids) for line in alike)


def with_id(line: Line, text: Text) -> Text:
    return spans(
        spans(Span(line.id, strong=True), " ") if line.id else (),
        text,
        spans(" · ", Span("wiki", line.page)) if line.page else (),
    )


def agenda_rows(agenda: Agenda) -> Iterator[Row]:
    yield Row("title", spans("Agenda for the week"))
    for project in agenda.projects:
        yield Row("heading", spans(project.name), project.ids)
        yield from (Row("item", point) for point in project.points)
    nothing = "" if agenda.projects else "No milestone, blocker or decision is pending. "
    yield Row("remark", spans(f"{nothing}{agenda.read}."))


def all_rows(digest: Digest) -> Iterator[Row]:
    """For where there is no thread."""
    yield from top_rows(digest)
    if digest.thread:
        yield Row("title", spans("Also"))
        yield from line_rows(digest.thread)
    if digest.left_out:
        yield Row("remark", spans(f"{digest.left_out}."))
    if digest.agenda:
        yield from agenda_rows(digest.agenda)
