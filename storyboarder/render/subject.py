"""Where a picture's default crop goes: to its faces, or else to whatever stands out.

The faces are stored with the board, so it is cropped alike on every machine, and by every later detector.
"""

from collections.abc import Sequence

from PIL import Image

from storyboarder.board.frame import Picture
from storyboarder.board.framing import Framing
from storyboarder.render.saliency import salient_centre

_FACE_WIDTH = 0.8  # As a share of its height.
_BYSTANDER = 0.4  # A face that is smaller than this share of the largest does not move the crop.


def default_crop(background: Picture, pixels: Image.Image, aspect: float) -> Framing:
    if background.crop:
        return background.crop
    if not background.faces:
        return Framing(*salient_centre(background.digest, pixels, aspect))
    width = min(1, pixels.height / pixels.width * aspect)
    height, largest = width / aspect, background.faces[0].height
    faces = [face for face in background.faces if face.height >= _BYSTANDER * largest]
    beside = max(1.5 * largest, 0.25 * width)
    above, below = max(0.6 * largest, 0.12 * height), max(3 * largest, 0.3 * height)  # For the hair, and the body.
    x = _centre([(face.x, _FACE_WIDTH * face.height) for face in faces], width, beside, beside, 0.5)
    y = _centre([(face.y, face.height) for face in faces], height, above, below, 0.45)
    return Framing(x, y)


def _centre(faces: Sequence[tuple[float, float]], window: float, before: float, after: float, share: float) -> float:
    """Along one axis, the window's centre that is nearest to the picture's and holds the faces with their margins.

    A face is its centre and its length. The first is always held, and each of the rest if it fits. Where the margins
    do not fit, the one before gets at most `share` of the room that there is.
    """
    start, end = faces[0][0] - faces[0][1] / 2, faces[0][0] + faces[0][1] / 2
    for centre, length in faces[1:]:
        wider = min(start, centre - length / 2), max(end, centre + length / 2)
        if wider[1] - wider[0] <= 0.92 * window:
            start, end = wider
    if (room := window - (end - start)) < before + after:
        before = min(before, share * room)
        after = room - before
    return round(min(max(0, end + after - window / 2), start - before + window / 2), 4)
