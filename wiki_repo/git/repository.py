"""The wiki's folder as a git repository. Whoever changes it holds the ledger's lease."""

import os
import time
from collections.abc import Collection
from pathlib import Path

from nightwiki.errors import NightwikiError
from wiki_repo.git.program import Git

BRANCH = "main"
LOCK_SECONDS = 5
"""A git that is alive holds its lock for less."""
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.git = Git(self.folder)
        self.inside = self.folder / ".git"

    @property
    def exists(self) -> bool:
        return all((self.inside / name).exists() for name in ("HEAD", "objects", "refs")) or self.inside.is_file()

    def prepare(self) -> None:
        """Make it if need be, and clear what a killed git left."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for lock in [*self.inside.glob("*.lock"), *self.inside.glob("refs/**/*.lock")]:
            _outlast(lock)
        if not self.exists:
            self.git("init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
            # Or the repository would remember where it was made, and the home could not be moved.
            self.git.maybe("config", "--unset", "core.worktree")
        if any((self.inside / name).exists() for name in _UNFINISHED):
            raise NightwikiError(f"A git merge or rebase is unfinished in {self.folder}. Finish or abort it first.")
        if not self.git.maybe("symbolic-ref", "--quiet", "HEAD"):
            raise NightwikiError(f"{self.folder} is on no branch. Run `git switch {BRANCH}` there first.")

    def head(self) -> str | None:
        return self.git.maybe("rev-parse", "--verify", "--quiet", "HEAD") if self.exists else None

    def contains(self, commit: str) -> bool:
        return self.git.maybe("merge-base", "--is-ancestor", commit, "HEAD") is not None

    def uncommitted(self) -> list[str]:
        lines = self.git.names("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return sorted({line[3:] for line in lines})

    def changed_since(self, commit: str) -> list[str]:
        return self.git.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, "HEAD")

    def commit(self, paths: Collection[str], message: str, author: str = "nightwiki") -> str | None:
        """These paths as they are on disk, and nothing else that someone may have added. None if they are unchanged."""
        self.git("update-index", "--add", "--remove", "-z", "--stdin", feed=paths)
        parent = self.head()
        index = self.scratch("index")
        if parent:
            self.git("read-tree", parent, GIT_INDEX_FILE=str(index))
        self.git("update-index", "--add", "--remove", "-z", "--stdin", feed=paths, GIT_INDEX_FILE=str(index))
        tree = self.git("write-tree", GIT_INDEX_FILE=str(index))
        if parent and tree == self.git("rev-parse", f"{parent}^{{tree}}"):
            return None
        commit = self.commit_tree(tree, [parent] if parent else [], message, author)
        self.git("update-ref", "-m", message.partition("\n")[0], "HEAD", commit, parent or "")
        self.git.maybe("gc", "--auto", "--quiet")
        return commit

    def commit_tree(self, tree: str, parents: Collection[str], message: str, author: str = "nightwiki") -> str:
        options = [part for parent in parents for part in ("-p", parent)]
        made = self.git.raw("commit-tree", *options, tree, data=message.encode(), variables={"GIT_AUTHOR_NAME": author})
        return made.decode().strip()

    def scratch(self, name: str) -> Path:
        """A free path that git does not list, on the wiki's own file system."""
        path = (self.inside if self.inside.is_dir() else self.folder.parent) / f"nightwiki-{name}"
        path.unlink(missing_ok=True)
        return path

    def pages(self) -> list[str]:
        """Every Markdown file on disk, whoever made it."""
        found = []
        for folder, inner, names in os.walk(self.folder):
            inner[:] = [name for name in inner if not name.startswith(".")]
            found += [Path(folder, name).relative_to(self.folder).as_posix() for name in names if name.endswith(".md")]
        return sorted(found)

    def read(self, path: str) -> str | None:
        file = self.folder / path
        return decode(file.read_bytes()) if file.is_file() and file.resolve() == file else None

    def write(self, path: str, text: str) -> None:
        file, draft = self._own(path), self.scratch("page")
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(encode(text))
        draft.replace(file)

    def remove(self, path: str) -> None:
        file = self._own(path)
        file.unlink(missing_ok=True)
        if file.parent.is_dir() and not any(file.parent.iterdir()):
            file.parent.rmdir()

    def _own(self, path: str) -> Path:
        file = self.folder / path
        if file.resolve() != file or file.is_dir():
            raise NightwikiError(f"{file} is a folder or lies behind a symbolic link, so no page can be written there.")
        return file


def decode(data: bytes) -> str:
    """People's notes come back byte for byte, even if their editor did not save UTF-8."""
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _outlast(lock: Path) -> None:
    try:
        deadline = time.monotonic() + LOCK_SECONDS
        while time.time() - lock.stat().st_mtime < LOCK_SECONDS and time.monotonic() < deadline:
            time.sleep(0.1)
        lock.unlink()
    except FileNotFoundError:
        pass
