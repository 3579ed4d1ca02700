"""Whether the scratch read can be understood: Whisper transcribes an animatic, and its words are counted.

    python benchmarks/voices.py SCRIPT... [--every-voice] [--whisper openai/whisper-base]

Each script is exported three ways: with the voices alone, over a loud chord that ducks, and over one that does not.
`--every-voice` also has each voice say the same passage. Errors are words changed, lost or added, after Whisper's own
normalising of spelling and numbers.
"""

import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import torch
from numpy.typing import NDArray
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from storyboarder.audio.samples import RATE
from storyboarder.audio.scratch_read import read_aloud
from storyboarder.audio.speaking import speak
from storyboarder.audio.stored import store
from storyboarder.audio.writing import write_samples
from storyboarder.board import sound_edits
from storyboarder.board.model import Board
from storyboarder.board.sound import Sound
from storyboarder.board.voice import KINDS, Line
from storyboarder.export.exporter import export
from storyboarder.export.options import Options
from storyboarder.importing.importer import import_file
from storyboarder.progress import silent

WHISPER_RATE, WINDOW = 16_000, 28  # Whisper hears 30 seconds at a time.
PASSAGE = "Did you lock the garage? I left my blue jacket by the stairs, and the train goes in twenty minutes."

Mono = NDArray[np.float32]
Scorer = Callable[[Mono, str], tuple[int, int]]  # From a sound and its script, to the errors and the words.


def scorer(name: str) -> Scorer:
    processor, model = WhisperProcessor.from_pretrained(name), WhisperForConditionalGeneration.from_pretrained(name)

    def score(samples: Mono, script: str) -> tuple[int, int]:
        features = processor(samples, sampling_rate=WHISPER_RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            tokens = model.generate(features, language="en", task="transcribe", max_new_tokens=160)
        heard = processor.batch_decode(tokens, skip_special_tokens=True)[0]
        expected, found = (processor.tokenizer.normalize(text).split() for text in (script, heard))
        if errors := edit_distance(expected, found):
            print(f"    said:  {' '.join(expected)}\n    heard: {' '.join(found)}")
        return errors, len(expected)

    return score


def edit_distance(expected: list[str], found: list[str]) -> int:
    row = list(range(len(found) + 1))
    for word in expected:
        above, row = row, [row[0] + 1]
        for other, (diagonal, over) in zip(found, pairwise(above), strict=True):
            row.append(min(diagonal + (word != other), over + 1, row[-1] + 1))
    return row[-1]


def sound_of(path: Path) -> Mono:
    resampler = av.AudioResampler("s16", "mono", WHISPER_RATE)
    with av.open(str(path)) as container:
        frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames]).astype(np.float32) / np.float32(2**15)


def windows(board: Board) -> Iterator[tuple[float, float, str]]:
    """Stretches that Whisper can hear at once, with their words."""
    lines = [(placed, placed.clip.line.text) for placed in board.placed_clips if placed.clip.line]
    while lines:
        start = max(0, lines[0][0].start - 0.2)
        count = max(1, sum(placed.end < start + WINDOW for placed, _ in lines))
        yield start, lines[count - 1][0].end + 0.2, " ".join(text for _, text in lines[:count])
        lines = lines[count:]


def score_script(script: Path, score: Scorer, folder: Path) -> None:
    board, media, _ = import_file(script, Board(source="none"))
    board, _ = read_aloud(board, media, silent)
    times = np.arange(round(board.duration * RATE))[:, None] / RATE
    chord = 0.12 * np.sin(2 * np.pi * times * [131, 196, 262, 330, 392, 523, 784]).sum(axis=1, keepdims=True)
    music = Sound("sound-chord", "Chord", store(media, "sound-chord", [chord.astype(np.float32)]))
    ducked = sound_edits.add(board, music, "music")
    steady = sound_edits.switch(ducked, ducked.clips[-1].id, ducks=False)
    for name, version in {"alone": board, "over ducked music": ducked, "over steady music": steady}.items():
        export(version, media, str(folder / "cut.mp4"), "", Options(size=160))
        samples = sound_of(folder / "cut.mp4")
        scores = [score(samples[int(a * WHISPER_RATE) : int(b * WHISPER_RATE)], said) for a, b, said in windows(board)]
        show(f"{script.name}, {name}", scores)


def score_voices(score: Scorer, folder: Path) -> None:
    for kind, voices in KINDS.items():
        scores = []
        for voice in voices:
            write_samples(speak(Line("", PASSAGE, voice), silent), folder / "line.wav")
            scores.append(score(sound_of(folder / "line.wav"), PASSAGE))
        show(f"{kind}, {len(voices)} voices, errors {[errors for errors, _ in scores]}", scores)


def show(name: str, scores: list[tuple[int, int]]) -> None:
    errors, words = (sum(column) for column in zip(*scores, strict=True))
    print(f"{name}: {errors} errors in {words} words, {errors / words:.1%}", flush=True)


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("scripts", nargs="*", type=Path)
    parser.add_argument("--every-voice", action="store_true")
    parser.add_argument("--whisper", default="openai/whisper-base")
    arguments = parser.parse_args()
    score = scorer(arguments.whisper)
    with tempfile.TemporaryDirectory() as folder:
        for script in arguments.scripts:
            score_script(script, score, Path(folder))
        if arguments.every_voice:
            score_voices(score, Path(folder))


if __name__ == "__main__":
    main()
