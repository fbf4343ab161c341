"""Taking in what people pushed. The merge is made aside, so the work tree never holds a conflict."""

from collections import defaultdict

from wiki_repo.git.program import GitError
from wiki_repo.git.repository import Repository, decode, encode
from wiki_repo.pages.parts import Parts, split


def merge(repository: Repository, theirs: str, message: str) -> list[str]:
    """Gives the pages whose generated text they edited while we rewrote it. Their version stays in history."""
    git = repository.git
    ours, base = git("rev-parse", "HEAD"), git.maybe("merge-base", "HEAD", theirs)
    if base == ours:
        _advance(repository, theirs)
        return []
    aside = {"GIT_INDEX_FILE": str(repository.scratch("index"))}
    git("read-tree", "-i", "-m", "--aggressive", base or git("mktree"), ours, theirs, **aside)
    stages: dict[str, list[str | None]] = defaultdict(lambda: [None, None, None])
    for line in git.names("ls-files", "--unmerged", "-z", **aside):
        entry, path = line.split("\t", 1)
        _, blob, stage = entry.split()
        stages[path][int(stage) - 1] = decode(git.raw("cat-file", "blob", blob))
    entries, overruled = [], []
    for path, (before, mine, other) in stages.items():
        entries.append(f"0 {'0' * len(ours)}\t{path}")
        if (text := _resolve(repository, path, before, mine, other)) is not None:
            blob = git.raw("hash-object", "-w", "--stdin", data=encode(text)).decode().strip()
            entries.append(f"100644 {blob}\t{path}")
        if (parts := split(other or "")).generated and parts.edited:
            overruled.append(path)
    git("update-index", "-z", "--index-info", feed=entries, **aside)
    _advance(repository, repository.commit_tree(git("write-tree", **aside), [ours, theirs], message))
    return overruled


def _resolve(repository: Repository, path: str, before: str | None, mine: str | None, other: str | None) -> str | None:
    base, ours, theirs = (split(text or "") for text in (before, mine, other))
    if not (base.generated or ours.generated or theirs.generated):
        if mine is None or other is None:
            return other if mine is None else mine
        try:
            return _merge_text(repository, before or "", mine, other)
        except GitError:
            raise GitError(f"{path} was changed both here and on the remote; merge the two with git") from None
    own = ours.own if other is None else theirs.own if mine is None else None
    if own is None:
        own = _merge_text(repository, *(f"{parts.own}\n" for parts in (base, ours, theirs)), "--union").strip("\n")
    return Parts(ours.generated, own).text if ours.generated or own else None


def _merge_text(repository: Repository, before: str, mine: str, other: str, *options: str) -> str:
    files = {repository.scratch(name): text for name, text in (("ours", mine), ("base", before), ("theirs", other))}
    try:
        for file, text in files.items():
            file.write_bytes(encode(text))
        return decode(repository.git.raw("merge-file", "--stdout", *options, *map(str, files)))
    finally:
        for file in files:
            file.unlink(missing_ok=True)


def _advance(repository: Repository, commit: str) -> None:
    git = repository.git
    # Files that a killed attempt already brought would otherwise stand in the way.
    incoming = set(git.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", "HEAD", commit))
    arrived = [
        path
        for path in repository.uncommitted()
        if path in incoming
        and git.maybe("hash-object", "--", path) == git.maybe("rev-parse", "--verify", "--quiet", f"{commit}:{path}")
    ]
    git("update-index", "--add", "--remove", "-z", "--stdin", feed=arrived)
    git("merge", "--ff-only", "--quiet", "--no-autostash", "--no-overwrite-ignore", commit)
