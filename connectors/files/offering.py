"""Offering files to importers in turn, so that one that breaks on a file does not lose the others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from connectors.files.decoding import BadFileError
from connectors.files.leftovers import leftover
from connectors.importer import ExportFile, Importer, ImportOptions, Skipped
from nightwiki.errors import NightwikiError, UsageError
from nightwiki.model.record import Record

MOST_RESTARTS = 25
_ABANDONED = "not read, because its importer broke on another file of the export"


def offer(
    found: Sequence[ExportFile | Skipped], importers: Sequence[Importer], options: ImportOptions
) -> Iterator[Record | Skipped]:
    yield from (item for item in found if isinstance(item, Skipped))
    waiting = [item for item in found if isinstance(item, ExportFile)]
    total = len(waiting)
    for importer in importers:
        claimed, broken = _recognise(importer, waiting)
        yield from broken.values()
        done = {file.origin for file in (*claimed, *broken)}
        waiting = [file for file in waiting if file.origin not in done]
        yield from _read(importer, claimed, options)
    yield from (leftover(file, alone=len(waiting) == total) for file in waiting)


def _recognise(importer: Importer, files: list[ExportFile]) -> tuple[list[ExportFile], dict[ExportFile, Skipped]]:
    """What the importer claims, and the files that it broke on."""
    with suppress(Exception):
        return importer.recognise(files), {}
    broken = {}
    for file in files:
        try:
            importer.recognise([file])
        except Exception as error:
            broken[file] = _failure(file, error)
    sound = [file for file in files if file not in broken]
    try:
        return importer.recognise(sound), broken
    except Exception as error:
        # They are not passed on: a later importer could take private files for plain documents.
        return [], broken | {file: _failure(file, error) for file in sound}


def _read(importer: Importer, files: list[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]:
    """When the importer breaks, it starts again without the file that it last read."""
    given: set[int] = set()
    for _ in range(MOST_RESTARTS):
        if not files:
            return
        watch, repeated = _Watch(files[0]), frozenset(given)
        try:
            for item in importer.read([watch.over(file) for file in files], options):
                mark = hash(item if isinstance(item, Skipped) else (item.source, item.id, item.at, item.text))
                if mark not in repeated:
                    given.add(mark)
                    yield item
            return
        except UsageError:
            raise
        except Exception as error:
            yield _failure(watch.last, error)
        files = [file for file in files if file != watch.last]
        if not given and _may_describe(watch.last, files):
            break
    yield from (Skipped(file.origin, _ABANDONED) for file in files)


def _may_describe(file: ExportFile, others: list[ExportFile]) -> bool:
    """A JSON file above the others may be the one that says which of them are private."""
    return file.path.suffix == ".json" and any(file.path.parent in other.path.parent.parents for other in others)


@dataclass
class _Watch:
    last: ExportFile

    def over(self, file: ExportFile) -> ExportFile:
        def read(count: int) -> bytes:
            self.last = file
            return file.read(count)

        return replace(file, read=read)


def _failure(file: ExportFile, error: Exception) -> Skipped:
    if isinstance(error, BadFileError):
        return error.skipped(file.origin)
    # Other errors' messages can quote the file, secrets and all.
    reason = str(error) if isinstance(error, NightwikiError) else f"its importer broke on it ({type(error).__name__})"
    return Skipped(file.origin, reason)
