"""Whether a model that is trained on a user's boards paints the place and the cast that new captions ask for.

python benchmarks/storygan_own_look.py FOLDER [STEPS] [test|validation]    (trains there, or carries on to STEPS)
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from storygan_own_boards import HELD_OUT, Shot, Split, board_of, sequences, true_frames
from storygan_own_judge import SIZE, judge_at

from storyboarder.board.frame import Picture
from storyboarder.library import picture_cache
from storyboarder.painting.fonts import family
from storyboarder.progress import silent
from storyboarder.sources.storygan.model import StoryGan
from storyboarder.sources.storygan.painting import CaptionPainter
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore
from storyboarder.training.features import Features
from storyboarder.training.storygan.training import WARM_UP_MODEL

Frames = NDArray[np.uint8]
VARIANTS = {"StoryGAN": "storygan", "ImageGAN": "imagegan"}
_OPTIONS = ["--size", "128x80", "--width", "16", "--batch", "4", "--minutes", "1000"]
_SHEET_ROWS, _SHEET_BOARDS, _LABEL_WIDTH, _GAP = ("True", *VARIANTS, "Nearest"), 4, 80, 10


def save_boards(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, shots in enumerate(sequences("training")):
        board_file.save_as(board_of(shots), MediaStore(), folder / f"{number:02}{board_file.SUFFIX}")


def train(variant: str, boards: Path, out: Path, steps: int) -> None:
    before = sum(os.times()[2:4])
    options = ["--data", str(boards), "-o", str(out), "--variant", variant, "--steps", str(steps), *_OPTIONS]
    subprocess.run([sys.executable, "-m", "storyboarder", "train", "storygan", *options], check=True)
    print(f"{variant} took {sum(os.times()[2:4]) - before:.0f} s of CPU time", flush=True)


def generated(path: Path, boards: list[list[Shot]], features: Features) -> Frames:
    """Each panel's first choice, as the app drafts it."""
    painter, frames = CaptionPainter(StoryGan(path), lambda: features), []
    for shots in boards:
        for result in painter.paint([entry.request for entry in board_of(shots).entries], k=1, seed=0).results:
            picture = result.alternatives[0].background
            assert isinstance(picture, Picture)
            frames.append(np.asarray(Image.open(picture_cache.path_of(picture.digest)).convert("RGB")))
    return np.stack(frames)


def nearest(shots: list[Shot], features: Features) -> Frames:
    """The training frames whose captions are nearest to theirs, by SigLIP's cosine."""
    known = [shot for board in sequences("training") for shot in board]
    asked, stored = (features.encode([shot.caption for shot in some]) for some in (shots, known))
    return true_frames([known[index] for index in (asked @ stored.T).argmax(axis=1)], SIZE)


def print_scores(results: dict[str, Frames], shots: list[Shot], split: Split, judge_path: Path) -> None:
    judge, every = judge_at(judge_path), np.ones(len(shots), bool)
    named = np.array([shot.names_place for shot in shots])
    new = np.array([(shot.facts.place, shot.facts.cast) in HELD_OUT[split] for shot in shots])
    # A column has the facts that must all be right, by their index, and the frames that count.
    columns = {
        "place, named": ([0], named),
        "place, carried": ([0], ~named),
        "cast": ([1], every),
        "both": ([0, 1], every),
        "both, new pairs": ([0, 1], new),
        "shot size": ([3], every),
        "gesture": ([2], every),
    }
    print(" " * 20, *(f"{name} ({rows.sum()})".rjust(21) for name, (_, rows) in columns.items()), "  PSNR")
    for name, frames in results.items():
        right = judge.is_right(frames, shots)
        shares = (f"{right[rows][:, facts].all(axis=1).mean():21.1%}" for facts, rows in columns.values())
        error = np.square(frames.astype(float) - results["True"]).mean()
        print(f"{name:<20}", *shares, f"{10 * np.log10(255**2 / error):6.1f}" if error else "")


def write_sheet(results: dict[str, Frames], path: Path) -> None:
    """It has the first boards, whatever they look like, two abreast."""
    wide, high = 5 * SIZE[0] + _GAP, len(_SHEET_ROWS) * SIZE[1] + _GAP
    sheet = Image.new("L", (_LABEL_WIDTH + 2 * wide - _GAP, _SHEET_BOARDS // 2 * high - _GAP), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for board in range(_SHEET_BOARDS):
        for row, name in enumerate(_SHEET_ROWS):
            top, strip = board // 2 * high + row * SIZE[1], np.hstack(list(results[name][5 * board :][:5]))
            sheet.paste(Image.fromarray(strip), (_LABEL_WIDTH + board % 2 * wide, top))
            draw.text((4, top + SIZE[1] // 2), name, "black", font, anchor="lm")
    sheet.save(path, quality=88)


def main(folder: Path, steps: int, split: Split) -> None:
    family()
    save_boards(folder / "boards")
    for variant in VARIANTS.values():
        train(variant, folder / "boards", folder / variant, steps)
    boards, features = sequences(split), Features(silent)
    shots = [shot for board in boards for shot in board]
    results = {"True": true_frames(shots, SIZE), "Nearest": nearest(shots, features)}
    for name, variant in VARIANTS.items():
        results[name] = generated(folder / variant / MODEL, boards, features)
        results[f"{name}, warm-up"] = generated(folder / variant / WARM_UP_MODEL, boards, features)
    print_scores(results, shots, split, folder / "judge.pt")
    write_sheet(results, folder / f"{split}.jpg")
    print("The sheet's captions:", *(shot.caption for shot in shots[: 5 * _SHEET_BOARDS]), sep="\n")


if __name__ == "__main__":
    steps = int(sys.argv[2]) if len(sys.argv) > 2 else 900
    main(Path(sys.argv[1]), steps, "validation" if sys.argv[3:] == ["validation"] else "test")
