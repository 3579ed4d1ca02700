"""From Qt's pictures to Pillow's."""

from PIL import Image
from PySide6.QtGui import QImage


def as_picture(image: QImage) -> Image.Image:
    """For an image in one of the 32-bit formats."""
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")
