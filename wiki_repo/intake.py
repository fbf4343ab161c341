"""Taking in what people did in the wiki. It is read from git's history, so a page rendered since hides nothing."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.facts import last_sequence
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.masking import holds_secret
from nightwiki.model.fingerprint import fingerprint
from nightwiki.rulings.finding import find_case
from wiki_repo.edits import BY_HAND, parts_of, unsaved_edits
from wiki_repo.git.repository import Repository, decode
from wiki_repo.messages import signed
from wiki_repo.own_writing import Hand, store_own_writing
from wiki_repo.pages.parts import Parts, checksum_in, split
from wiki_repo.pages.revisions import Revision, as_kept, revised
from wiki_repo.pages.text import wording

MOST_RETRACTED = 25
"""More lines than this gone at once, over all pages, is tidying or an accident."""
_TAKEN_IN = "wiki taken in"
_SEARCHED = 200


@dataclass(frozen=True, slots=True)
class _Edit:
    path: str
    hand: Hand
    base: str
    """The commit that has the page as it was rendered."""
    before: str
    after: str


def take_in_edits(home: Home, repository: Repository) -> Counter[str]:
    """Edited facts become corrections, and people's own writing becomes records. Under the lease."""
    counts = Counter[str]()
    with home.ledger.read() as connection:
        seen, sequence = get_mark(connection, _TAKEN_IN), last_sequence(connection)
        rebuilding = get_mark(connection, "rebuilding") == "yes"
    if rebuilding or not repository.head():
        return counts
    _commit(repository, unsaved_edits(repository), "Keep edits made by hand", sequence, _local_author(repository))
    touched = list(_by_people(repository, seen))
    # Only the last state of each rendering counts, so an edit that was reverted is none.
    edits = {(edit.path, edit.base): edit for path, hand in touched if (edit := _edit(repository, path, hand))}
    found = [(edit, revised(edit.before, edit.after)) for edit in edits.values()]
    too_many = sum(each.after is None for _, page in found for each in page.facts) > MOST_RETRACTED
    for edit, page in found:
        for each in page.facts:
            if each.after is None and too_many:
                continue
            if (ruling := _rule(home, edit, each)) is None:
                page.notes += [as_kept(each.line)] if each.after else []
            elif not ruling.repeated:
                counts["corrections from the wiki"] += 1
        _keep(repository, edit, page.notes, sequence)
    counts["notes from the wiki"] = store_own_writing(home, repository, dict(touched), _local_author(repository))
    if (head := repository.head()) and head != seen:
        with home.ledger.write() as connection:
            set_mark(connection, _TAKEN_IN, head)
    return +counts


def _by_people(repository: Repository, seen: str | None) -> Iterator[tuple[str, Hand]]:
    """Each Markdown file in each commit of theirs since then, oldest first."""
    git = repository.git
    since = ["--not", seen] if seen and git.maybe("cat-file", "-e", f"{seen}^{{commit}}") is not None else []
    order = ("--reverse", "--topo-order", "--no-merges")
    for line in git.names("log", "-z", *order, "--format=%H %at %an", "HEAD", *since, "--"):
        commit, seconds, author = line.split(" ", 2)
        if author != "nightwiki" and not author.endswith("[bot]"):
            at = datetime.fromtimestamp(min(int(seconds or 0), datetime.now(UTC).timestamp()), UTC)
            paths = git.names("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit)
            yield from ((path, Hand(author or BY_HAND, at, commit)) for path in paths if path.endswith(".md"))


def _edit(repository: Repository, path: str, hand: Hand) -> _Edit | None:
    """Against the rendering that they started from, which an editor left open may have kept for days."""
    theirs = _at(repository, hand.commit, path)
    if not theirs.generated:
        return None
    for commit in repository.git("rev-list", f"--max-count={_SEARCHED}", hand.commit, "--", path).split():
        ours = _at(repository, commit, path)
        if not ours.edited and checksum_in(theirs.generated) in (None, checksum_in(ours.generated)):
            base = repository.git.maybe("rev-list", "-1", "--author=^nightwiki <", commit, "--", path)
            return _Edit(path, hand, base, ours.generated, theirs.generated) if base else None
    return None


def _at(repository: Repository, commit: str, path: str) -> Parts:
    blob = repository.git.maybe("rev-parse", "--verify", "--quiet", f"{commit}:{path}")
    return split(decode(repository.git.raw("cat-file", "-p", blob)) if blob else "")


def _rule(home: Home, edit: _Edit, revision: Revision) -> rulings.Ruling | None:
    origin = f"wiki {fingerprint(edit.path, edit.base, revision.fact, revision.after)}"
    by = rulings.By(edit.hand.author, "wiki", edit.hand.at, origin=origin)
    with suppress(UsageError):
        with home.ledger.read() as connection:
            case = find_case(connection, revision.fact)
        if revision.records.isdisjoint(claim.citation.record for claim, _ in case.claims):
            return None
        if revision.after is not None:
            return rulings.reword(home, revision.fact, revision.before, revision.after, by)
        # What they removed may have been replaced since, and they have not seen the new answer.
        if any(wording(answer.statement) == revision.before for answer in case.fact.answers):
            return rulings.retract(home, revision.fact, by)
    return None


def _keep(repository: Repository, edit: _Edit, lines: list[str], sequence: int) -> None:
    """Below the marker, where the next rendering leaves them."""
    parts = parts_of(repository, edit.path)
    if fresh := [line for line in dict.fromkeys(lines) if line not in parts.own.split("\n")]:
        repository.write(edit.path, Parts(parts.generated, "\n\n".join(filter(None, [parts.own, *fresh]))).text)
        _commit(repository, [edit.path], "Move edits into the team's notes", sequence, edit.hand.author)


def _commit(repository: Repository, paths: list[str], subject: str, sequence: int, author: str) -> None:
    """A file with a secret is left for verification to report."""
    if clean := [path for path in paths if not holds_secret(repository.read(path) or "")]:
        repository.commit(clean, signed("\n".join([subject, "", *clean]), sequence), author=author)


def _local_author(repository: Repository) -> str:
    return repository.git.maybe("config", "user.name") or BY_HAND
