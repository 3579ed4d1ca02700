"""storyboarder index"""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from storyboarder.cli.console import Meter, say
from storyboarder.library.indexing import finish_rebuilding, index
from storyboarder.library.scanning import TWIN
from storyboarder.progress import counted


def run(arguments: Namespace) -> None:
    index_and_tell(arguments.folders)


def index_and_tell(folders: Sequence[Path]) -> list[Path]:
    """Returns the folders as the catalogue knows them."""
    results = index(folders, Meter())
    mend_and_tell()
    for result in results:
        folder = result.folder
        for path, problem in folder.skipped:
            if problem != TWIN:
                say(f"Skipped {path}: {problem}.")
        if twins := sum(problem == TWIN for _, problem in folder.skipped):  # a camera card has thousands
            say(f"Skipped {counted(twins, 'RAW or Live Photo file')}: the picture beside each is used.")
        skipped = f", {len(folder.skipped):,} skipped" if folder.skipped else ""
        say(f"{folder.path}: {counted(folder.pictures, 'picture')}, {result.encoded:,} new{skipped}")
    return [result.folder.path for result in results]


def mend_and_tell() -> None:
    if finish_rebuilding(Meter()):
        say("The library's catalogue was damaged or missing, and has been rebuilt.")
