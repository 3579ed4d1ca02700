"""The user's own captioned sequences: a JSON Lines file with its pictures, or a folder of saved boards."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.errors import StoryboarderError
from storyboarder.inference.checkpoint import ENCODER, WIDTH
from storyboarder.library.decode import UnreadablePicture, decode
from storyboarder.painting.pixels import as_picture
from storyboarder.progress import Progress, Report
from storyboarder.render.panels import render_panel
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore
from storyboarder.training.data import IllustratedStory, pictures_in, read_rows, require_pictures
from storyboarder.training.features import Features
from storyboarder.training.storygan.stories import SentenceFormat, Story, plain_story

Captioned = tuple[str, Callable[[int], Image.Image]]  # A caption, and its picture at no less than a given width.
_ENOUGH_STORIES = 1000  # Each is kept in memory whole, so with more frames than this the stories overlap less.


class OwnWorld:
    """The user's own sequences, as five-frame stories."""

    length = 5

    def __init__(self, source: Path, pictures: Sequence[Path], report: Report):
        sequences = list(_sequences_in_boards(source) if source.is_dir() else _sequences_in_file(source, pictures))
        stride = min(self.length, 1 + sum(map(len, sequences)) // _ENOUGH_STORIES)
        self._stories = [story for entries in sequences for story in self._cut(entries, stride)]
        self._frame = lru_cache(self.length)(_fitted)  # Stories are read in order, so each picture is painted once.
        words = {
            word for story in self._stories for caption, _ in story for word in re.findall(r"\w+", caption.lower())
        }
        self.sentence_format = SentenceFormat(ENCODER, WIDTH, caption_words=tuple(sorted(words)))
        self._features, self._report = Features(report), report
        self.count = len(self._stories)
        if not self.count:
            raise StoryboarderError(f"There are no frames to learn from in {source}; give a folder of saved boards.")

    def story(self, number: int, size: tuple[int, int]) -> Story:
        captions, pictures = zip(*self._stories[number], strict=True)
        self._report(Progress("Reading the stories", number + 1, self.count))
        return plain_story(self._features.encode(captions), [self._frame(picture, size) for picture in pictures])

    def _cut(self, entries: list[Captioned], stride: int) -> Iterator[list[Captioned]]:
        """Cuts a sequence into fives, which start `stride` apart. A short one repeats its last frame."""
        last = max(0, len(entries) - self.length)
        for start in [*range(0, last, stride), last] if entries else []:
            story = entries[start : start + self.length]
            yield story + story[-1:] * (self.length - len(story))


def _fitted(picture: Callable[[int], Image.Image], size: tuple[int, int]) -> NDArray[np.uint8]:
    return np.asarray(ImageOps.fit(picture(size[0]), size))


def _sequences_in_file(path: Path, folders: Sequence[Path]) -> Iterator[list[Captioned]]:
    stories, files = read_rows(path, IllustratedStory), pictures_in(*folders or [path.parent])
    require_pictures([stem for story in stories for stem in story.pictures], files, path)
    for story in stories:
        yield [(text, partial(_read, files[stem])) for text, stem in zip(story.sentences, story.pictures, strict=True)]


def _read(path: Path, width: int) -> Image.Image:
    try:
        return decode(path, 4 * width)
    except UnreadablePicture as error:
        raise StoryboarderError(f"Cannot read {path} ({error}); replace or remove it.") from error


def _sequences_in_boards(folder: Path) -> Iterator[list[Captioned]]:
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() == board_file.SUFFIX):
        if not path.name.startswith("."):
            board, media = board_file.load(path)
            framed = [entry for entry in board.entries if entry.panel.frame.background]
            yield [(entry.beat.caption, partial(_paint_panel, board, entry.panel, media)) for entry in framed]


def _paint_panel(board: Board, panel: Panel, media: MediaStore, width: int) -> Image.Image:
    return as_picture(render_panel(board, panel, media, 2 * width, moment=0))
