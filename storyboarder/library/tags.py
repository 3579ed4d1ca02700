"""What a library picture is tagged with, and the filter that selects by those tags."""

from dataclasses import dataclass
from typing import Literal, get_args

from storyboarder.library.sizes import PictureSize

PictureTime = Literal["day", "night"]
PICTURE_TIMES: tuple[PictureTime, ...] = get_args(PictureTime)
FaceCount = Literal["none", "any", "one", "two", "group"]
# The fewest faces and the most.
FACE_COUNTS: dict[FaceCount, tuple[int, float]] = {
    "none": (0, 0),
    "any": (1, float("inf")),
    "one": (1, 1),
    "two": (2, 2),
    "group": (3, float("inf")),
}


@dataclass(frozen=True)
class TagFilter:
    """Which pictures to show. None lets every picture through."""

    size: PictureSize | None = None
    faces: FaceCount | None = None
    time: PictureTime | None = None
    inside: bool | None = None

    def __bool__(self) -> bool:
        return self != TagFilter()
