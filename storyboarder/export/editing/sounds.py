"""The editor's sound: a WAV of each whole recording, and tracks of the stretches that play."""

import hashlib
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyboarder.audio import stored
from storyboarder.audio.levels import turning_points
from storyboarder.audio.samples import RATE
from storyboarder.audio.writing import write_samples
from storyboarder.board.model import Board
from storyboarder.board.sound import TRACKS, PlacedClip, SoundClip
from storyboarder.board.stacking import stack
from storyboarder.errors import reason
from storyboarder.export.job import Job
from storyboarder.export.timing import frame_at
from storyboarder.files import cannot_write
from storyboarder.storage.wording import lost_sounds

_FOLDER = "sounds"
# Samples of silence that complete a file's last video frame. MLT drops a part of one, and plays all that follows early.
_PADDING = RATE // 10


class SoundFile(NamedTuple):
    """A recording as it was written."""

    path: Path
    channels: int


class SoundCut(NamedTuple):
    """A clip in whole video frames."""

    clip: SoundClip
    file: SoundFile
    start: int
    length: int
    source_start: int  # Where in the file it starts.
    source_length: int  # The whole file's.
    levels: dict[int, float]  # Its gain as a factor, at each of the file's frames where that may turn.


class SoundTrack(NamedTuple):
    """Clips that do not overlap, in order."""

    name: str
    cuts: list[SoundCut]


@contextmanager
def sound_files(job: Job, folder: Path) -> Iterator[dict[str, SoundFile]]:
    """Writes those that are not there yet, and takes them back if the block fails. Yields them all, by key.

    A file is named by its content, so none is ever replaced, and an earlier cut goes on finding its own.
    """
    heard = (placed.clip for placed in job.board.placed_clips if placed.start < job.board.duration)
    clips = {clip.sound: clip for clip in heard}
    new_folders = [place for place in (folder / _FOLDER, folder) if not place.exists()]
    files, new_files = {}, []
    try:
        for clip in job.tracked("Writing sounds", clips.values()):
            path = folder / _FOLDER / _file_name(clip)
            try:
                with closing(stored.read(job.media, clip.sound)) as blocks:
                    channels = next(blocks).shape[1]
                if not path.exists():
                    new_files.append(path)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    write_samples(
                        chain(stored.read(job.media, clip.sound), [np.zeros((_PADDING, channels), np.float32)]), path
                    )
                files[clip.sound] = SoundFile(path, channels)
            except (stored.LostSound, StopIteration):
                job.warnings.append(lost_sounds([clip.name]))
            except OSError as error:
                raise cannot_write(path, reason(error)) from error
        yield files
    except BaseException:
        for remove in [*(path.unlink for path in new_files), *(place.rmdir for place in new_folders)]:
            with suppress(OSError):
                remove()
        raise


def sound_tracks(job: Job, files: dict[str, SoundFile]) -> list[SoundTrack]:
    """Clips that overlap go on further tracks of their kind: "Effects", "Effects 2"."""
    rate = job.options.rate
    rows: dict[str, list[SoundCut]] = {}
    for track in TRACKS:
        clips = (
            placed for placed in job.board.placed_clips if placed.clip.track == track and placed.clip.sound in files
        )
        for placed, row, _ in stack(clips):
            name = f"{track.title()} {row + 1}" if row else track.title()
            cuts = rows.get(name, [])
            free = cuts[-1].start + cuts[-1].length if cuts else 0
            cut = _in_frames(job.board, placed, files[placed.clip.sound], rate, free)
            if cut.length > 0:
                rows.setdefault(name, cuts).append(cut)
    return [SoundTrack(name, cuts) for name, cuts in rows.items()]


def _in_frames(board: Board, placed: PlacedClip, file: SoundFile, rate: Fraction, first: int) -> SoundCut:
    """It is kept between that frame and the board's end, and its sound within half a frame of its time."""
    clip, start = placed.clip, max(first, frame_at(placed.start, rate))
    source_start = max(0, frame_at(clip.trim + float(start / rate) - placed.start, rate))
    source_length = math.ceil(clip.whole_length * rate)
    length = min(frame_at(min(board.duration, placed.end), rate) - start, source_length - source_start)
    levels: dict[int, float] = {}
    for time, gain in turning_points(placed, board.placed_clips, board.duration):
        frame = frame_at(clip.trim + time - placed.start, rate)
        levels[frame] = max(gain, levels.get(frame, 0))  # A fade of under a frame is left out.
    return SoundCut(clip, file, start, length, source_start, source_length, levels)


def _file_name(clip: SoundClip) -> str:
    words = re.sub(r"[\W_]+", "-", clip.name)[:40].strip("-") or "sound"
    return f"{words}-{hashlib.sha256(clip.sound.encode(errors='replace')).hexdigest()[:8]}.wav"
