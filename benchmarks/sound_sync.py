"""How far the sound strays from the picture, in an MP4 and in playback, and what a longer film costs in memory.

    python benchmarks/sound_sync.py [--minutes 1 10] [--live MINUTES]

Panels are black and white by turns. Each starts with a beep: by turns a clip of its own, and part of one 44.1 kHz MP3
that is as long as the film. A positive error is late sound. `--live` needs PulseAudio's programs; it starts a server of
its own with a null sink, and listens to that.
"""

import multiprocessing
import os
import subprocess
import tempfile
import threading
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from exports import peak_megabytes
from PIL import Image
from PySide6.QtCore import QCoreApplication

from storyboarder.audio.reading import read_sound
from storyboarder.audio.samples import RATE, Samples
from storyboarder.audio.stored import store
from storyboarder.board import edits, sound_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.sound import Sound
from storyboarder.export.exporter import export
from storyboarder.export.options import Options
from storyboarder.library.copies import import_picture
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.document import Document

PANEL, MP3_RATE = 3.07, 44_100  # A panel's seconds are no whole number of frames.


def beep(seconds: float, rate: int) -> Samples:
    """With faint noise after it, so that the MP3 is as much work to store as music."""
    times = np.arange(round(seconds * rate))[:, None] / rate
    noise = np.random.default_rng(0).normal(0, 0.005, times.shape)
    return np.asarray(0.5 * np.sin(2 * np.pi * 2000 * times) * (times < 0.05) + noise, np.float32)


def make_board(minutes: float, folder: Path) -> None:
    count, media = round(minutes * 60 / PANEL), MediaStore()
    board = story_edits.set_text(Board(source="none"), " ".join(f"Shot {n} is here." for n in range(count)))
    board = edits.change(board, [panel.id for panel in board.panels], duration=PANEL)
    for number, panel in enumerate(board.panels):
        Image.new("L", (160, 90), 255 * (number % 2)).save(folder / "plain.png")
        board = edits.choose(board, panel.id, import_picture(folder / "plain.png", media))
    with av.open(str(folder / "bed.mp3"), "w") as container:
        stream = container.add_stream("libmp3lame", MP3_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        for _ in range(0, count, 2):
            frame = av.AudioFrame.from_ndarray(beep(2 * PANEL, MP3_RATE).T, "flt", "mono")
            frame.sample_rate = MP3_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    board = sound_edits.add(board, read_sound(folder / "bed.mp3", media), "music")
    own = Sound("sound-beep", "Beep", store(media, "sound-beep", [beep(0.1, RATE)]))
    for start in board.starts[1:-1:2]:
        board = sound_edits.add(board, own, "effects", start)
    board_file.save_as(board, media, folder / "film.sbrd")


def onsets(blocks: Iterable[tuple[float, Samples]]) -> Iterator[float]:
    """From blocks of one channel and the times at which they start."""
    last = -1.0
    for start, block in blocks:
        if len(loud := np.flatnonzero(np.abs(block) > 0.15)) and start > last + 0.5:
            yield (last := start + loud[0] / RATE)


def measure_export(folder: Path) -> tuple[float, float]:
    """CPU seconds, and how far the peak memory rose after a small export had loaded the libraries."""
    (board, media), options = board_file.load(folder / "film.sbrd"), Options(size=160, fps="23.976")
    export(replace(board, panels=board.panels[:2]), media, str(folder / "film.mp4"), "", options)
    started, before = time.process_time(), peak_megabytes()
    export(board, media, str(folder / "film.mp4"), "", options)
    return time.process_time() - started, peak_megabytes() - before


def errors_in(path: Path) -> list[float]:
    with av.open(str(path)) as container:
        shades = [(frame.time, frame.to_ndarray()[0, 0] > 128) for frame in container.decode(video=0)]
    cuts = [time for index, (time, shade) in enumerate(shades) if not index or shade != shades[index - 1][1]]
    with av.open(str(path)) as container:
        heard = onsets(
            (frame.time or 0, frame.to_ndarray()[0].astype(np.float32)) for frame in container.decode(audio=0)
        )
        return [sound - cut for sound, cut in zip(heard, cuts, strict=True)]


def live_errors(folder: Path) -> list[float]:
    """For each beep that the sound server plays, how far the playhead then was past the nearest cut."""
    os.environ |= {"PULSE_SERVER": f"unix:{folder}/server", "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    modules = ["-L", f"module-native-protocol-unix auth-anonymous=1 socket={folder}/server"]
    modules += ["-L", f"module-null-sink rate={RATE} norewinds=1"]
    server = subprocess.Popen(
        ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=0", *modules]
    )
    while server.poll() is None and not (folder / "server").exists():
        time.sleep(0.1)
    listen = ["parec", "-d", "null.monitor", "--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=5"]
    listener = subprocess.Popen(listen, stdout=subprocess.PIPE, bufsize=0)
    heard: list[float] = []
    seen: list[tuple[float, float]] = []

    def blocks() -> Iterator[tuple[float, Samples]]:
        while listener.stdout and (data := listener.stdout.read(1 << 16)):
            yield time.monotonic() - len(data) / 4 / RATE, np.frombuffer(data, np.float32)

    try:
        threading.Thread(target=lambda: heard.extend(onsets(blocks())), daemon=True).start()
        application, document = QCoreApplication([]), Document()
        document.replace(*board_file.load(folder / "film.sbrd"))
        player, starts = Player(document, document), document.board.starts
        player.clock.told.connect(print)
        player.moved.connect(lambda: seen.append((time.monotonic(), starts[document.index] + player.seconds)))
        time.sleep(3)  # The listener must be connected before the first beep.
        player.play()
        player.changed.connect(application.quit)
        application.exec()
        time.sleep(0.5)
    finally:
        for process in (listener, server):
            process.terminate()
            process.wait()
    clock, playhead = np.array(seen[:-1]).T
    print(
        f"Playing took {clock[-1] - clock[0] - playhead[-1]:.2f} s longer than the film, in starting and in dropouts."
    )
    return [at - start for at, start in zip(np.interp(heard, clock, playhead), starts[:-1], strict=True)]


def describe(errors: list[float]) -> str:
    least, low, median, high, most = 1000 * np.percentile(errors, [0, 5, 50, 95, 100])
    drift = 1000 * (np.median(errors[-10:]) - np.median(errors[:10]))
    spread = f"{least:+.0f} to {most:+.0f} ms, nine in ten from {low:+.0f} to {high:+.0f}, median {median:+.0f}"
    return f"{len(errors)} cuts: {spread}; the last ten differ from the first by {drift:+.0f}"


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("--minutes", nargs="*", type=float, default=[1, 10])
    parser.add_argument("--live", metavar="MINUTES", type=float)
    arguments = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        folder = Path(name)
        os.environ["STORYBOARDER_HOME"] = name
        for minutes in arguments.minutes:
            make_board(minutes, folder)
            seconds, megabytes = pool.submit(measure_export, folder).result()
            errors = describe(errors_in(folder / "film.mp4"))
            print(f"MP4 of {minutes:g} min, {seconds:.1f} CPU s, {megabytes:+.0f} MB; {errors}", flush=True)
        if arguments.live:
            make_board(arguments.live, folder)
            print(f"Playback of {arguments.live:g} min; {describe(live_errors(folder))}")


if __name__ == "__main__":
    main()
