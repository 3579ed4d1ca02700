"""Brings the catalogue up to date with folders."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from storyboarder.errors import StoryboarderError
from storyboarder.library.catalogue import Catalogue, Folder, open_catalogue
from storyboarder.library.database import retry_if_rebuilt
from storyboarder.library.metadata_table import fill_metadata
from storyboarder.library.scanning import Scan, Stamp, is_online, scan
from storyboarder.library.tagging import tag_missing
from storyboarder.progress import Progress, Report


@dataclass(frozen=True)
class IndexResult:
    """What indexing one folder did."""

    folder: Folder
    encoded: int  # How many pictures had to be encoded.


@retry_if_rebuilt
def index(folders: Sequence[Path], report: Report) -> list[IndexResult]:
    """Add folders to the library, or bring them up to date. The model is loaded only if a picture is new."""
    report(Progress("Looking for pictures"))
    scans = {folder: scan(folder) for folder in map(_real_path, folders)}
    for folder, found in scans.items():
        if not found.files and not found.skipped:
            raise StoryboarderError(f"There are no pictures in {folder}; choose a folder of photos or clips.")
    with open_catalogue() as catalogue:
        new_folders = [folder for folder in scans if folder not in catalogue.folder_paths()]
        for folder in new_folders:
            catalogue.add_folder(folder)
        try:
            results = _update(catalogue, scans.items(), report)
        finally:  # Whatever the cause, a folder that gave nothing does not join the library.
            empty = [folder for folder in map(catalogue.folder, scans) if not folder.pictures]
            for unread in empty:
                if unread.path in new_folders:
                    catalogue.remove_folder(unread.path)
        if empty:
            cause = next((f"{path.name}: {problem}" for path, problem in empty[0].skipped), "its files have gone")
            raise StoryboarderError(f"No picture in {empty[0].path} can be read ({cause}); choose another folder.")
        tag_missing(catalogue, list(scans), report)
        return results


@retry_if_rebuilt
def refresh(report: Report) -> list[IndexResult]:
    """Bring every folder that is plugged in up to date."""
    with open_catalogue() as catalogue:
        online = filter(is_online, catalogue.folder_paths())
        results = _update(catalogue, ((folder, scan(folder)) for folder in online), report)
        catalogue.mark_rebuild_finished()
        tag_missing(catalogue, catalogue.folder_paths(), report)
        return results


@retry_if_rebuilt
def finish_rebuilding(report: Report) -> bool:
    """Read the folders again if the catalogue has had to be rebuilt; returns whether it had."""
    with open_catalogue() as catalogue:
        rebuilt = catalogue.was_rebuilt()
    if rebuilt:
        refresh(report)
    return rebuilt


def _real_path(folder: Path) -> Path:
    if not _is_unicode(real := os.path.realpath(folder.expanduser())):
        raise StoryboarderError(f"The name of the folder {real!a} is not valid Unicode; rename it.")
    return Path(real)


def _is_unicode(path: str) -> bool:
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)


def _update(catalogue: Catalogue, scans: Iterable[tuple[Path, Scan]], report: Report) -> list[IndexResult]:
    """The folders are read as one, so that the time left is that of them all."""
    changes = {folder: _note_changes(catalogue, folder, found) for folder, found in scans}
    encoded: Counter[str] = Counter()
    if changed := {path: stamp for files in changes.values() for path, stamp in files.items()}:
        # These load the models' libraries, which a rescan with no changes does without.
        from storyboarder.library.ingest import Ingester
        from storyboarder.library.search import prepare_search

        encoded = Ingester(catalogue, report).read(changed)
        prepare_search(catalogue)
    for folder in changes:
        fill_metadata(folder, report)
    # A file that is in two of the folders counts for the first.
    return [
        IndexResult(catalogue.folder(folder), sum(encoded.pop(path, 0) for path in files))
        for folder, files in changes.items()
    ]


def _note_changes(catalogue: Catalogue, folder: Path, found: Scan) -> dict[str, Stamp]:
    """Forgets the files that have gone and records those that are skipped. Returns those that must be read."""
    known = catalogue.files(folder)
    badly_named = {path: "its name is not valid Unicode" for path in found.files if not _is_unicode(path)}
    problems = {
        path.encode(errors="replace").decode(): problem
        for path, problem in (found.skipped | found.unlisted_folders | badly_named).items()
    }
    # Files in a folder that cannot be listed may still be there.
    unlisted = tuple(path + os.sep for path in found.unlisted_folders)
    gone = known.keys() - found.files.keys() - problems.keys()
    catalogue.forget(path for path in gone if not path.startswith(unlisted))
    for path, problem in problems.items():
        if path not in known or known[path].problem != problem:
            catalogue.record(path, (0, 0), None, problem)

    stamps = {path: file.stamp for path, file in known.items()}
    return {path: stamp for path, stamp in found.files.items() if stamps.get(path) != stamp and path not in badly_named}
