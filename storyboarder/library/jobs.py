"""The jobs of the window's indexing process. The model libraries are imported only there."""

from collections.abc import Sequence
from pathlib import Path

from storyboarder.progress import Report


def index(report: Report, folders: Sequence[Path]) -> None:
    """Index these folders; with none, bring the whole library up to date."""
    from storyboarder.library import indexing

    if folders:
        indexing.index(folders, report)
    else:
        indexing.refresh(report)


def get_model(report: Report, folder: Path | None) -> None:
    """Make the picture model ready, from the user's folder or else from the hub."""
    from storyboarder.inference import checkpoint
    from storyboarder.inference.siglip import TextTower

    if folder:
        checkpoint.checkpoint_in(folder).copy_from(folder, report)
    TextTower(report)


def use_large_model(report: Report, prepare: bool) -> None:
    """Have the large model read what it has yet to. It is made ready first if it is missing, or with `prepare`."""
    from storyboarder.inference import checkpoint
    from storyboarder.library.large import indexing

    if prepare or not checkpoint.LARGE.is_present():
        indexing.get_model(report)
    indexing.read_pictures(report)


def delete_large_model(report: Report, nothing: None) -> None:
    """Its vectors are kept, so choosing it again encodes nothing."""
    from storyboarder.inference import checkpoint

    checkpoint.LARGE.delete()
