"""Painted pictures, handed on to the encoders."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

_QUICK = 35  # zlib's level 3: nearly as small as its default, and much faster


def encoded(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(_QUICK)
    writer.write(image)
    return bytes(buffer.data().data())
