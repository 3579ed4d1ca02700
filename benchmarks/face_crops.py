"""How often the default crop keeps nine tenths of a picture's largest face, as YuNet finds it.

python benchmarks/face_crops.py YUNET.onnx FOLDER...
"""

import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from storyboarder.board.frame import Face, Picture
from storyboarder.board.framing import Framing
from storyboarder.inference.vectors import Vectors
from storyboarder.library.copies import faces_in
from storyboarder.library.decode import decode
from storyboarder.render.plates import Plate
from storyboarder.render.subject import default_crop
from storyboarder.training.data import pictures_in
from storyboarder.training.faces.teacher import Teacher

SURE = 0.8  # YuNet's least score for a face.
ASPECTS = (2.39, 16 / 9, 9 / 16)


def as_stored(picture: Image.Image, face: Vectors) -> Face:
    return Face(*((face[:3] - [picture.width / 2, picture.height / 2, 0]) / picture.width).tolist())


def keeps(picture: Image.Image, face: Vectors, crop: Framing, aspect: float) -> bool:
    view = Plate(None, aspect, 1, picture.height / picture.width).view(crop)
    x, y, height = astuple(as_stored(picture, face))
    across = min(view.right(), x + 0.4 * height) - max(view.left(), x - 0.4 * height)
    down = min(view.bottom(), y + height / 2) - max(view.top(), y - height / 2)
    return bool(min(across, down) > 0 and across * down >= 0.9 * 0.8 * height**2)


def lightness(picture: Image.Image, face: Vectors) -> float:
    reach = max(1, face[2] / 4)
    return float(np.median(np.asarray(picture.convert("L").crop((*(face[:2] - reach), *(face[:2] + reach))))))


def main(judge: Path, folders: list[Path]) -> None:
    teacher, judged = Teacher(judge), []
    for name, path in pictures_in(*folders).items():
        picture = decode(path, 1024)
        if sure := [face for face in teacher.faces(picture) if face[3] >= SURE]:
            judged.append((name, picture, max(sure, key=lambda face: float(face[2]))))
    darkest = np.argsort([lightness(picture, face) for _, picture, face in judged])[: len(judged) // 5]
    print(f"{len(judged)} pictures have a face. The columns are 2.39:1, 16:9 and 9:16.")

    def row(title: str, kept: list[list[bool]]) -> None:
        print(f"{title:<40}", *(f"{share:6.1%}" for share in np.mean(kept, axis=0)))

    def kept_by(backgrounds: list[Picture], pictures: list[Image.Image]) -> list[list[bool]]:
        return [
            [keeps(picture, face, default_crop(background, picture, aspect), aspect) for aspect in ASPECTS]
            for background, picture, (_, _, face) in zip(backgrounds, pictures, judged, strict=True)
        ]

    colour = [picture for _, picture, _ in judged]
    grey = [ImageOps.grayscale(picture).convert("RGB") for picture in colour]
    row("Centred", [[keeps(picture, face, Framing(), aspect) for aspect in ASPECTS] for _, picture, face in judged])
    ideal = [Picture("import", name, faces=(as_stored(picture, face),)) for name, picture, face in judged]
    row("Told where the face is", kept_by(ideal, colour))
    for kind, pictures in (("colour", colour), ("black and white", grey)):
        names = [f"{name} in {kind}" for name, _, _ in judged]
        row(f"With no detector, {kind}", kept_by([Picture("import", name) for name in names], pictures))
        found = [Picture("import", name, faces=faces_in(one)) for name, one in zip(names, pictures, strict=True)]
        row(f"Default, {kind}", kept := kept_by(found, pictures))
        row("  the darkest fifth of the faces", [kept[index] for index in darkest])


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]])
