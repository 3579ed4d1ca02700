"""Where a picture's default crop goes."""

from PIL import Image


def subject_of(digest: str, picture: Image.Image, aspect: float) -> tuple[float, float]:
    """The crop's centre, as in `board.direction`."""
    spare = max(0, picture.height / picture.width - 1 / aspect)
    return 0, spare * (-0.3 if picture.height > picture.width else -0.1)  # heads are near the top
