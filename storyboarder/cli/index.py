"""storyboarder index"""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from storyboarder.cli.console import Meter, say
from storyboarder.inference import checkpoint, model_setting
from storyboarder.library.file_types import UNSUPPORTED
from storyboarder.library.indexing import finish_rebuilding, index
from storyboarder.library.scanning import COMPANION
from storyboarder.progress import counted

_MOST_LISTED = 20


def run(arguments: Namespace) -> None:
    index_and_report(arguments.folders)


def index_and_report(folders: Sequence[Path]) -> list[Path]:
    """Returns the folders as the catalogue knows them."""
    results = index(folders, Meter())
    rebuild_and_report()
    for result in results:
        folder = result.folder
        _report_skipped(folder.skipped)
        skipped = f", {len(folder.skipped):,} skipped" if folder.skipped else ""
        say(f"{folder.path}: {counted(folder.pictures, 'picture')}, {result.encoded:,} new{skipped}")
    paths = [result.folder.path for result in results]
    if model_setting.chosen() == "large":
        read_large_and_report(paths)
    return paths


def read_large_and_report(folders: Sequence[Path] = ()) -> bool:
    """Has the large model read the folders, or else the whole library. Returns whether it can serve them now."""
    from storyboarder.library.large.indexing import read_pictures  # This loads the models' libraries.

    if not checkpoint.LARGE.is_present():
        say("The large picture model is missing, so the base model serves; run `storyboarder setup` to get it.")
        return False
    if unread := read_pictures(Meter(), folders):
        say(
            f"The large model could not read {counted(unread, 'picture')}, so the base model serves; "
            "run `storyboarder index FOLDER` for each folder whose files have changed."
        )
    return not unread


def _report_skipped(skipped: Sequence[tuple[Path, str]]) -> None:
    """A camera card or an image sequence has thousands of files of one kind, so those get one line."""
    counts = Counter(problem for _, problem in skipped)
    common = {problem for problem in UNSUPPORTED.values() if counts[problem] > _MOST_LISTED}
    examples: dict[str, Path] = {}
    for path, problem in skipped:
        if problem in common:
            examples.setdefault(problem, path)
        elif problem != COMPANION:
            say(f"Skipped {path}: {problem}.")
    for problem, path in examples.items():
        say(f"Skipped {path} and {counts[problem] - 1:,} more like it: {problem}.")
    if counts[COMPANION]:
        say(f"Skipped {counted(counts[COMPANION], 'RAW or Live Photo file')}: the picture beside each is used.")


def rebuild_and_report() -> None:
    if finish_rebuilding(Meter()):
        say("The library's catalogue was damaged or missing, and has been rebuilt.")
