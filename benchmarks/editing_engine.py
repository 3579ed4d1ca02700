"""Plays a board's OTIO and XML in MLT, the engine of Kdenlive and Shotcut, and compares each with our MP4.

python benchmarks/editing_engine.py BOARD.sbrd [--fps 24]

It needs the program `melt`. OpenTimelineIO's own adapters read the timelines and write MLT's format, so none of our
code is between the two. They carry no keyframes or levels, so moves are left out of the pictures' difference.
"""

import os
import subprocess
import tempfile
from argparse import ArgumentParser
from pathlib import Path

import av
import numpy as np
import opentimelineio as otio
from scipy.signal import correlate

from storyboarder.audio import stored
from storyboarder.audio.samples import RATE
from storyboarder.board.model import Board
from storyboarder.export.exporter import export
from storyboarder.export.options import RATES, Options
from storyboarder.export.timing import Cut, cuts
from storyboarder.render.panels import travelling
from storyboarder.storage.media import MediaStore
from storyboarder.storage.opening import read_board

_SIZE = 320
_CUT = 12  # Frames that differ by more than this, on average and out of 255, have a cut between them.


def play_in_mlt(timeline: Path, size: tuple[int, int]) -> Path:
    read = otio.adapters.read_from_file(str(timeline))
    for clip in read.find_clips():
        if clip.media_reference.target_url.startswith("file:"):
            clip.media_reference.target_url = otio.url_utils.filepath_from_url(clip.media_reference.target_url)
    project, video = (timeline.with_name(timeline.name + ending) for ending in (".mlt", ".mkv"))
    shape = {"width": size[0], "height": size[1], "display_aspect_num": size[0], "display_aspect_den": size[1]}
    otio.adapters.write_to_file(read, str(project), **shape, sample_aspect_num=1, sample_aspect_den=1, progressive=1)
    # The adapter lays tracks over one another but does not mix them, so only one would be heard at a time.
    mixers = "".join(
        f'<transition mlt_service="mix" a_track="0" b_track="{track}" always_active="1" sum="1"/>'
        for track in range(1, len(read.audio_tracks()) + 1)
    )
    project.write_text(project.read_text().replace("</multitrack>", f"</multitrack>{mixers}"))
    command = [
        "melt",
        "-quiet",
        project,
        "-consumer",
        f"avformat:{video}",
        "vcodec=ffv1",
        "acodec=pcm_s16le",
        "real_time=0",
    ]
    subprocess.run(list(map(str, command)), check=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})
    return video


def pictures(path: Path) -> np.ndarray:
    with av.open(str(path)) as video:
        return np.array([frame.to_ndarray(width=80, height=45, format="rgb24") for frame in video.decode(video=0)], int)


def sound(path: Path) -> np.ndarray:
    with av.open(str(path)) as video:
        resampler = av.AudioResampler("flt", "mono", RATE)
        return np.concatenate(
            [part.to_ndarray()[0] for frame in video.decode(audio=0) for part in resampler.resample(frame)]
        )


def hard_cuts(frames: np.ndarray, edit: list[Cut]) -> list[int]:
    """The frames that start a shot, outside transitions."""
    blended = {cut.start + frame for cut in edit for frame in range(cut.length) if cut.blend(frame)}
    changes = np.flatnonzero(np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3)) > _CUT) + 1
    return [frame for frame in changes.tolist() if not {frame - 1, frame} & blended]


def worst_difference(ours: np.ndarray, theirs: np.ndarray, edit: list[Cut], in_transitions: bool) -> float:
    moving = [bool(cut.entry.panel.end_framing or travelling(cut.entry.panel)) for cut in edit]
    frames = [
        cut.start + frame
        for index, cut in enumerate(edit)
        for frame in range(cut.length)
        if bool(blend := cut.blend(frame)) == in_transitions
        and not moving[index]
        and not (blend and moving[index + blend.neighbour])
    ]
    return max(
        (float(np.abs(ours[frame] - theirs[frame]).mean()) for frame in frames if frame < len(theirs)), default=0
    )


def lags(mix: np.ndarray, board: Board, media: MediaStore) -> list[int]:
    """How many milliseconds late each line of dialogue is heard. It is sought within half a second of its time."""
    found, reach, mix = [], RATE // 2, np.pad(mix, RATE)
    for placed in board.placed_clips:
        if placed.clip.track == "dialogue":
            line = np.concatenate(list(stored.read(media, placed.clip.sound, round(placed.clip.trim * RATE))))
            line = line[: round(placed.clip.length * RATE), 0]
            around = mix[round(placed.start * RATE) + RATE - reach :][: len(line) + 2 * reach]
            found.append(round((int(correlate(around, line, "valid").argmax()) - reach) * 1000 / RATE))
    return found


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("board", type=Path)
    parser.add_argument("--fps", choices=RATES, default="24")
    arguments = parser.parse_args()
    board, media, _ = read_board(arguments.board)
    edit = cuts(board, RATES[arguments.fps])
    with tempfile.TemporaryDirectory() as name:
        video, *timelines = (Path(name) / f"cut{suffix}" for suffix in (".mp4", ".otio", ".xml"))
        for path in (video, *timelines):
            export(board, media, str(path), "cut", Options(size=_SIZE, fps=arguments.fps))
        ours = pictures(video)
        print(f"MP4: {len(ours)} frames, cuts at {hard_cuts(ours, edit)}")
        for timeline in timelines:
            played = play_in_mlt(timeline, (_SIZE, 2 * round(_SIZE / board.aspect / 2)))
            theirs = pictures(played)
            held, blended = (worst_difference(ours, theirs, edit, which) for which in (False, True))
            print(f"{timeline.suffix[1:].upper()}: {len(theirs)} frames, cuts at {hard_cuts(theirs, edit)}")
            print(f"  The worst frame differs by {held:.1f} of 255, or by {blended:.1f} in a transition.")
            movies = [range(cut.start, cut.end) for cut in edit if travelling(cut.entry.panel)]
            if movies and timeline.suffix == ".xml":
                worst = max(np.abs(ours[frame] - theirs[frame]).mean() for movie in movies for frame in movie)
                print(f"  In its movies of 3-D moves, the worst frame differs by {worst:.1f}.")
            if board.placed_clips:
                late, our_late = (lags(sound(path), board, media) for path in (played, video))
                print(f"  Its lines are late by {late} ms, and the MP4's by {our_late}.")


if __name__ == "__main__":
    main()
