"""A picture of a place whose perspective is known, for the cast to stand in."""

import math

from PIL import ExifTags, Image, ImageDraw

GROUND, WALL = (150, 130, 100), (60, 150, 70)
LENS = 36  # So the focal length is one picture width.


def yard(horizon=-0.1, size=(960, 720), yaw=-10):
    """A paved yard with a long green wall, from 1.5 m up. `horizon` is in picture widths below the centre."""
    pitch, turn = math.atan(-horizon), math.radians(yaw)

    def seen(x, y, z):
        x, z = x * math.cos(turn) - z * math.sin(turn), x * math.sin(turn) + z * math.cos(turn)
        up, depth = (y - 1.5) * math.cos(pitch) + z * math.sin(pitch), z * math.cos(pitch) - (y - 1.5) * math.sin(pitch)
        return size[0] / 2 + x / depth * size[0], size[1] / 2 - up / depth * size[0]

    picture = Image.new("RGB", size, GROUND)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, size[0], size[1] / 2 + horizon * size[0]), (200, 200, 190))
    pen.polygon([seen(-1, 0, 3), seen(-1, 0, 40), seen(-1, 4, 40), seen(-1, 4, 3)], WALL)
    for height in range(5):
        pen.line([seen(-1, height, 3), seen(-1, height, 40)], "black", 2)
    for depth in range(3, 14, 2):
        pen.line([seen(-1, 0, depth), seen(-1, 4, depth)], "black", 2)
    return picture


def saved(picture, path, **tags):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[name]: value for name, value in tags.items()})
    picture.save(path, exif=exif, quality=92)
    return path
