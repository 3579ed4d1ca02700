"""Reads new and changed files into the catalogue, one stream of work for each core.

Every picture is committed alone, so it can be searched at once and the work can stop at any moment.
"""

import functools
import os
import queue
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from storyboarder.errors import reason
from storyboarder.inference.device_setting import streams_and_threads
from storyboarder.inference.siglip import PictureTower
from storyboarder.library.catalogue import Catalogue
from storyboarder.library.decode import UnreadablePicture, decode_for_encoder
from storyboarder.library.decoder_process import DecoderProcess
from storyboarder.library.digests import digest_of, split_digest, still_digest
from storyboarder.library.face_detector import bundled_detector
from storyboarder.library.file_types import is_clip
from storyboarder.library.inspection import Footage, embedded_timecodes, footage_of, was_misread
from storyboarder.library.scanning import Stamp
from storyboarder.library.thumbnails import thumbnail_of
from storyboarder.library.time_left import TimeLeft
from storyboarder.progress import Progress, Report

INDEXING = "Indexing"
_REPORT_INTERVAL = 0.2  # Seconds between reports.
_MEASURED_CLIPS = 32  # The time left is first told from the headers of at most this many.
_MEASURING_TIME = 5  # Seconds. A slow drive or a clip that hangs must not hold the pictures up.


@dataclass(frozen=True)
class _File:
    """A file that has yet to be read."""

    path: str
    stamp: Stamp

    @property
    def is_clip(self) -> bool:
        return is_clip(Path(self.path))


@dataclass(frozen=True)
class _Unencoded:
    """A picture that has yet to be encoded."""

    file: _File
    digest: str
    picture: Image.Image | None = None  # It is None for a clip's still, which is decoded when its turn comes.


_Work = Future[tuple[list[_Unencoded], float]]  # Its result is the work that is left to do, and the seconds it took.


class Ingester:
    """Reads files into the catalogue: hashes them, finds clips' shots, and encodes each new picture."""

    def __init__(self, catalogue: Catalogue, report: Report):
        self._catalogue = catalogue
        self._report = report
        self._streams, self._threads = streams_and_threads()
        self._idle: queue.SimpleQueue[DecoderProcess] = queue.SimpleQueue()
        self._tower: PictureTower | None = None

    def read(self, files: Mapping[str, Stamp]) -> Counter[str]:
        """Returns how many pictures had to be encoded, by the path of their file."""
        # Clips go last: pictures give the most to search soonest.
        ordered = sorted((_File(path, stamp) for path, stamp in files.items()), key=lambda f: (f.is_clip, f.path))
        waiting: deque[_File | _Unencoded] = deque(ordered)
        running: dict[_Work, _File | _Unencoded] = {}
        encoded: Counter[str] = Counter()
        with self._pool() as pool:
            time_left, reported_at = self._time_left(ordered, pool), 0.0
            while waiting or running:
                while waiting and len(running) < self._streams and not _is_being_encoded(waiting[0], running):
                    task = waiting.popleft()
                    if isinstance(task, _File):
                        if task.is_clip:
                            time_left.scan_started(task.path)
                        on_progress = functools.partial(time_left.scan_reached, task.path)
                        running[pool.submit(_timed, self._examine, task, on_progress)] = task
                        continue
                    if self._tower is None:  # It is loaded on this thread, where Ctrl+C can stop a download.
                        self._tower = PictureTower(self._report, threads=self._threads)
                    if self._catalogue.id_of(task.digest) is None:
                        encoded[task.file.path] += 1
                    earlier = [
                        f for f, other in running.items() if isinstance(other, _Unencoded) and other.file is task.file
                    ]
                    running[pool.submit(_timed, self._encode, task, self._tower, earlier)] = task
                for future in wait(running, _REPORT_INTERVAL, FIRST_COMPLETED).done:
                    task, (further, seconds) = running.pop(future), future.result()
                    waiting.extendleft(reversed(further))
                    _count(time_left, task, len(further), seconds)
                if time.monotonic() - reported_at >= _REPORT_INTERVAL:
                    reported_at, (share, left) = time.monotonic(), time_left.estimate()
                    self._report(Progress(INDEXING, int(1000 * share), 1000, left))
        return encoded

    def _time_left(self, files: Sequence[_File], pool: ThreadPoolExecutor) -> TimeLeft:
        clips = {file.path: file.stamp[0] for file in files if file.is_clip}
        sample = list(clips)[:: len(clips) // _MEASURED_CLIPS + 1]
        jobs = {pool.submit(self._footage, path): path for path in sample}
        finished, late = wait(jobs, _MEASURING_TIME)
        for job in late:
            job.cancel()
        measured = {jobs[job]: footage for job in finished if (footage := job.result())}
        return TimeLeft(len(files) - len(clips), clips, measured, self._streams)

    def _footage(self, clip: str) -> Footage | None:
        with suppress(UnreadablePicture), self._decoder() as decoder:
            return decoder.call(footage_of, Path(clip))
        return None

    @contextmanager
    def _pool(self) -> Iterator[ThreadPoolExecutor]:
        decoders = [DecoderProcess() for _ in range(self._streams)]
        self._idle = queue.SimpleQueue()
        for decoder in decoders:
            self._idle.put(decoder)
        with ThreadPoolExecutor(self._streams) as pool:
            try:
                yield pool
            finally:  # The decoders are closed first, or leaving would wait for a whole clip.
                for decoder in decoders:
                    decoder.close()

    @contextmanager
    def _decoder(self) -> Iterator[DecoderProcess]:
        decoder = self._idle.get()
        try:
            yield decoder
        finally:
            self._idle.put(decoder)

    def _examine(self, file: _File, on_progress: Callable[[float], object]) -> list[_Unencoded]:
        """Records the file, and returns those of its pictures that have no vector yet."""
        try:
            digest = self._catalogue.recorded_digest(file.path, file.stamp) or digest_of(Path(file.path))
        except OSError as error:
            self._skip(file, None, reason(error))
            return []
        try:
            digests = self._stills(file, digest, on_progress) if file.is_clip else [digest]
            if self._catalogue.is_unchecked(digest):
                with self._decoder() as decoder:
                    misread = decoder.call(was_misread, Path(file.path))
                self._catalogue.mark_checked(digest, digests if misread else ())
            new = [one for one in digests if self._catalogue.id_of(one) is None]
            picture = self._decode(file, digest) if new == [digest] else None
        except UnreadablePicture as error:
            self._skip(file, digest, str(error))
            return []
        self._catalogue.record(file.path, file.stamp, digest)
        for known in set(digests) - set(new):
            self._catalogue.link(file.path, known)
        return [_Unencoded(file, one, picture) for one in new]

    def _stills(self, file: _File, clip: str, on_progress: Callable[[float], object]) -> list[str]:
        from storyboarder.library.shots import find_shots  # This loads FFmpeg.

        if not (shots := self._catalogue.shots(clip)):
            with self._decoder() as decoder:
                shots = decoder.call(find_shots, Path(file.path), on_progress=on_progress)
            if _is_unchanged(file):  # A file that is still being copied would give the shots of half a clip.
                self._catalogue.add_shots(clip, shots)
        stills = {shot.still: still_digest(clip, shot.still) for shot in shots}
        with self._decoder() as decoder:
            timecodes = decoder.call(embedded_timecodes, Path(file.path), list(stills))
        self._catalogue.add_timecodes({stills[seconds]: timecode for seconds, timecode in timecodes.items()})
        return list(stills.values())

    def _decode(self, file: _File, digest: str) -> Image.Image:
        with self._decoder() as decoder:
            return decoder.call(decode_for_encoder, Path(file.path), split_digest(digest)[1])

    def _encode(self, task: _Unencoded, tower: PictureTower, earlier: list[_Work]) -> list[_Unencoded]:
        """`earlier` are the jobs that are encoding the same clip's earlier stills."""
        # A copy of the file, or another process, may have got there first.
        if self._catalogue.id_of(task.digest) is None:
            try:
                picture = task.picture or self._decode(task.file, task.digest)
            except UnreadablePicture as error:
                self._drop_still(task, str(error))
                return []
            vector = tower.encode(picture)
            self._catalogue.add_thumbnail(task.digest, thumbnail_of(picture))
            self._catalogue.add_faces(task.digest, bundled_detector().faces(picture))
            # A clip's stills are listed in the order of their ids, so they must be added in order.
            wait(earlier)
            self._catalogue.add_vector(task.digest, vector)
        self._catalogue.link(task.file.path, task.digest)
        return []

    def _drop_still(self, task: _Unencoded, problem: str) -> None:
        clip, seconds = split_digest(task.digest)
        if seconds is not None and _is_unchanged(task.file):
            self._catalogue.drop_shot(clip, seconds)
            if not self._catalogue.shots(clip):
                self._skip(task.file, clip, problem)

    def _skip(self, file: _File, digest: str | None, problem: str) -> None:
        """Records the problem. If `digest` is given, the file is not tried again until it or a decoder changes."""
        if _is_unchanged(file):  # A file whose drive was pulled out is not to blame.
            self._catalogue.record(file.path, file.stamp, digest, problem)


def _timed(work: Callable[..., list[_Unencoded]], *arguments: object) -> tuple[list[_Unencoded], float]:
    started = time.monotonic()
    return work(*arguments), time.monotonic() - started


def _count(time_left: TimeLeft, task: _File | _Unencoded, further: int, seconds: float) -> None:
    file = task if isinstance(task, _File) else task.file
    if not file.is_clip:
        time_left.picture_worked_on(seconds, is_finished=not further)
    elif task is file:
        time_left.scan_finished(file.path, seconds, further)
    else:
        time_left.still_finished(seconds)


def _is_being_encoded(task: _File | _Unencoded, running: Mapping[_Work, _File | _Unencoded]) -> bool:
    """Whether a copy of this picture is being encoded now."""
    busy = {other.digest for other in running.values() if isinstance(other, _Unencoded)}
    return isinstance(task, _Unencoded) and task.digest in busy


def _is_unchanged(file: _File) -> bool:
    try:
        status = os.stat(file.path)
    except OSError:
        return False
    return (status.st_size, status.st_mtime_ns) == file.stamp
