"""A file, folder or ZIP as a flat list of files. Nothing is extracted to disk."""

import io
import os
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from connectors.files.decoding import BadFileError, mend
from connectors.importer import ExportFile, Skipped
from nightwiki.errors import UsageError

GIB = 1 << 30
MAX_FILE = 2 * GIB
MAX_EXPANDED = 64 * GIB
MAX_NESTED = 2 * GIB
"""All ZIPs inside ZIPs together: they are held in memory."""
MAX_DEPTH = 4
MAX_RATIO = 200
RATIO_APPLIES_FROM = GIB // 4

READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeDecodeError)
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "node_modules", "__pycache__"}
_SYMLINK = "a symbolic link; name its target to import it"
_UNIX_TIME = 0x5455


@dataclass(frozen=True)
class _Streamable(ExportFile):
    open: Callable[[], IO[bytes]] = field(repr=False, compare=False)


def open_file(file: ExportFile) -> IO[bytes]:
    """For a file that may be too large to hold in memory."""
    return file.open() if isinstance(file, _Streamable) else io.BytesIO(file.read(-1))


@contextmanager
def export_files(path: Path) -> Iterator[list[ExportFile | Skipped]]:
    """The files in name order, readable until the block ends. A ZIP inside appears as a folder of its name."""
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    with ExitStack() as archives:
        walk = _Walk(archives)
        yield list(walk.folder(path) if path.is_dir() else walk.on_disk(path, PurePosixPath(path.name), named=True))


def check_expansion(archive: zipfile.ZipFile, packed: int, limit: int) -> int:
    """The size that an archive declares. Reading never goes past it, so it can be trusted."""
    expanded = sum(member.file_size for member in archive.infolist())
    if expanded > limit:
        raise BadFileError(f"expands past the limit of {limit / GIB:.3g} GiB; import it in parts")
    if expanded > RATIO_APPLIES_FROM and expanded > MAX_RATIO * packed:
        raise BadFileError(f"expands to over {MAX_RATIO} times its size, which is the limit")
    return expanded


@dataclass
class _Walk:
    archives: ExitStack
    expanded: int = 0
    nested: int = 0

    def folder(self, root: Path) -> Iterator[ExportFile | Skipped]:
        errors: list[OSError] = []
        for folder, folders, names in os.walk(root, onerror=errors.append):
            folders[:] = sorted(name for name in folders if not _is_clutter(name))
            for name in (*folders, *sorted(name for name in names if not _is_clutter(name))):
                path = Path(folder, name)
                if path.is_symlink():
                    yield Skipped(_printable(str(path)), _SYMLINK, fault=False)
                elif not path.is_dir():
                    yield from self.on_disk(path, PurePosixPath(path.relative_to(root).as_posix()), named=False)
        for error in errors:
            yield Skipped(_printable(str(error.filename)), _unreadable(error))

    def on_disk(self, path: Path, relative: PurePosixPath, *, named: bool) -> Iterator[ExportFile | Skipped]:
        origin, relative = _printable(str(path)), PurePosixPath(_printable(str(relative)))
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                yield Skipped(origin, "not a regular file; save it to a file first", fault=named)
                return
            modified = datetime.fromtimestamp(int(status.st_mtime), UTC)
            file = _file(relative, origin, status.st_size, modified, lambda: path.open("rb"))
            if _has_zip_name(relative) or (named and _is_unlabelled_zip(path)):
                stream = self.archives.enter_context(path.open("rb"))
                yield from self.archive(stream, file, PurePosixPath() if named else relative, 1)
            else:
                yield _within_limit(file)
        except OSError as error:
            yield Skipped(origin, _unreadable(error))

    def archive(
        self, stream: IO[bytes], file: ExportFile, prefix: PurePosixPath, depth: int
    ) -> Iterator[ExportFile | Skipped]:
        try:
            archive = self.archives.enter_context(zipfile.ZipFile(stream))
            self.expanded += check_expansion(archive, file.size, MAX_EXPANDED - self.expanded)
        except BadFileError as error:
            yield error.skipped(file.origin)
            return
        except READ_ERRORS:
            yield Skipped(file.origin, "a damaged or incomplete ZIP; download it again")
            return
        for member in sorted(archive.infolist(), key=_member_name):
            name = _member_name(member)
            parts = [part for part in name.split("/") if part not in ("", ".")]
            origin = "/".join((file.origin, *parts))
            if ".." in parts:
                yield Skipped(origin, "its path leaves the archive")
            elif name.endswith("/") or not parts or any(map(_is_clutter, parts)):
                continue
            elif refusal := _refusal(member, origin):
                yield refusal
            else:
                modified = _member_time(member) or file.modified
                inner = _file(
                    prefix.joinpath(*parts), origin, member.file_size, modified, partial(archive.open, member)
                )
                yield from self.inner_archive(inner, depth) if _has_zip_name(inner.path) else [_within_limit(inner)]

    def inner_archive(self, file: ExportFile, depth: int) -> Iterator[ExportFile | Skipped]:
        if depth >= MAX_DEPTH:
            yield Skipped(file.origin, f"ZIPs are nested more than {MAX_DEPTH} deep, which is the limit")
        elif self.nested + file.size > MAX_NESTED:
            yield Skipped(file.origin, f"ZIPs inside a ZIP pass {MAX_NESTED // GIB} GiB; unpack the outer one first")
        else:
            self.nested += file.size
            try:
                yield from self.archive(io.BytesIO(file.read(-1)), file, file.path, depth + 1)
            except BadFileError as error:
                yield error.skipped()


def _file(
    path: PurePosixPath, origin: str, size: int, modified: datetime, opener: Callable[[], IO[bytes]]
) -> ExportFile:
    def read(count: int) -> bytes:
        try:
            with opener() as stream:
                return stream.read(size if count < 0 else count)
        except READ_ERRORS as error:
            raise BadFileError(_unreadable(error), origin) from None

    return _Streamable(path, origin, size, modified, read, opener)


def _within_limit(file: ExportFile) -> ExportFile | Skipped:
    if file.size > MAX_FILE:
        return Skipped(file.origin, f"larger than the limit of {MAX_FILE // GIB} GiB for one file")
    return file


def _unreadable(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read ({error.strerror})"
    return "damaged inside its ZIP; download it again"


def _refusal(member: zipfile.ZipInfo, origin: str) -> Skipped | None:
    if stat.S_ISLNK(member.external_attr >> 16):
        return Skipped(origin, _SYMLINK, fault=False)
    if member.flag_bits & 1:
        return Skipped(origin, "protected by a password; unpack the ZIP first")
    # Python cannot bound what the other methods expand to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Skipped(origin, "packed with an unusual method; unpack the ZIP first")
    return None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _has_zip_name(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".zip"


def _is_unlabelled_zip(path: Path) -> bool:
    """Office and OpenDocument files are ZIPs too, but each is one document."""
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    except READ_ERRORS:
        return False


def _printable(name: str) -> str:
    # macOS writes accents as separate characters, and the same file must have the same name everywhere.
    return unicodedata.normalize("NFC", mend(name))


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = member.filename
    return _printable(name.replace("\\", "/"))


def _member_time(member: zipfile.ZipInfo) -> datetime | None:
    extra = member.extra
    while len(extra) >= 4:
        tag, length = struct.unpack("<HH", extra[:4])
        if tag == _UNIX_TIME and len(extra) >= 9 and extra[4] & 1:
            return datetime.fromtimestamp(struct.unpack("<I", extra[5:9])[0], UTC)
        extra = extra[4 + length :]
    try:
        # 1980 is what a ZIP holds when its writer gave no time.
        return datetime(*member.date_time, tzinfo=UTC) if member.date_time[0] > 1980 else None
    except ValueError:
        return None
