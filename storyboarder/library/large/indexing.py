"""Gets the large model, and has it read the pictures that the base model has catalogued."""

import functools
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from PIL import Image

from storyboarder.board.frame import Picture
from storyboarder.errors import ModelUnavailable
from storyboarder.inference import checkpoint, device_setting, model_files
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.library.catalogue import Catalogue, Ids, open_catalogue
from storyboarder.library.copies import THUMBNAIL_SIZE, original
from storyboarder.library.database import retry_if_rebuilt
from storyboarder.library.decode import UnreadablePicture, decode, decode_for_encoder
from storyboarder.library.decoder_process import DecoderProcess
from storyboarder.library.large import table
from storyboarder.library.large.cost import READING, estimate_cost
from storyboarder.progress import Progress, Report

_BATCH = 256  # This many pictures are queued at a time.
_SETTLING_TIME = 3  # Seconds. No time left is told before this.


def get_model(report: Report) -> None:
    """Downloads the model, and converts its text tower so that no draft has to wait for that."""
    if shortage := estimate_cost().shortage:
        raise ModelUnavailable(shortage)
    model_files.repair(checkpoint.LARGE, report)
    TextTower(report, model=checkpoint.LARGE)


@retry_if_rebuilt
def read_pictures(report: Report, folders: Sequence[Path] = ()) -> int:
    """Reads the folders, or else the whole library, and returns how many pictures are left that could not be read.

    Each picture is committed alone, so the work can stop at any moment.
    """
    with open_catalogue() as catalogue:
        folders = folders or catalogue.folder_paths()
        if not len(ids := table.unread_in(catalogue, folders)):
            return 0
        report(Progress(READING))
        streams, threads = device_setting.streams_and_threads()
        tower = PictureTower(report, threads=threads, model=checkpoint.LARGE)
        started = time.monotonic()
        for done, _ in enumerate(_read_each(ids, catalogue, folders, tower, streams), 1):
            spent = time.monotonic() - started
            left = spent * (len(ids) - done) / done if spent > _SETTLING_TIME else None
            report(Progress(READING, done, len(ids), left))
        unread = len(table.unread_in(catalogue, folders))
        if unread < len(ids):
            table.announce_vectors()
        return unread


def _read_each(
    ids: Ids, catalogue: Catalogue, folders: Sequence[Path], tower: PictureTower, streams: int
) -> Iterator[None]:
    def read(decoder: DecoderProcess, id: int) -> None:
        picture = catalogue.picture(id, folders)
        if pixels := _pixels(picture, catalogue, decoder):
            table.add_vector(picture.digest, tower.encode(pixels))

    # One decoder is enough, since the model takes many times as long.
    with ThreadPoolExecutor(streams) as pool, closing(DecoderProcess()) as decoder:
        for start in range(0, len(ids), _BATCH):
            yield from pool.map(functools.partial(read, decoder), ids[start : start + _BATCH].tolist())


def _pixels(picture: Picture, catalogue: Catalogue, decoder: DecoderProcess) -> Image.Image | None:
    """None if its file has gone or changed. One that no longer decodes must not hold back the whole library."""
    if (path := original(picture)) is None:
        return None
    with suppress(UnreadablePicture):
        return decoder.call(decode_for_encoder, path, picture.timecode, checkpoint.LARGE.picture_size)
    with suppress(UnreadablePicture):
        if path.exists() and (thumbnail := catalogue.thumbnail(picture.digest)):
            return decode(thumbnail, THUMBNAIL_SIZE)
    return None
