"""Draws an SVG logo with Qt, and refuses one that Qt would draw wrongly without a word."""

from PIL import Image
from PySide6.QtCore import QBuffer, QSizeF, Qt, QXmlStreamReader
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from storyboarder.painting.fonts import family


def draw_svg(data: bytes, longest: int) -> Image.Image:
    """The picture in RGBA. Raises ValueError with a clause that names the cause."""
    family()  # Its text needs Qt's fonts.
    clips = _check_elements(data)
    renderer = QSvgRenderer(data)
    whole = renderer.viewBoxF().size()
    if not renderer.isValid() or whole.isEmpty():
        raise ValueError("it is empty, damaged or not an SVG")
    # Qt ignores clipping paths. Many programs write one around the whole drawing, which does no harm.
    if any(clip.width() < 0.99 * whole.width() or clip.height() < 0.99 * whole.height() for clip in clips):
        raise ValueError("its clipping paths cannot be drawn")
    size = whole.scaled(longest, longest, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    image = QImage(max(1, size.width()), max(1, size.height()), QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    return Image.frombytes("RGBA", (image.width(), image.height()), image.constBits())


def _check_elements(data: bytes) -> list[QSizeF]:
    """Returns the size of each shape that clips. Only a plain rectangle has one, and not if Qt would paint it."""
    buffer = QBuffer()
    buffer.setData(data)
    buffer.open(QBuffer.OpenModeFlag.ReadOnly)
    reader, parents, clips = QXmlStreamReader(buffer), list[str](), []
    while not reader.atEnd():
        reader.readNext()
        if reader.isEndElement():
            parents.pop()
        elif reader.isStartElement():
            name, attributes = reader.name(), reader.attributes()
            values = {each.name(): each.value() for each in map(attributes.at, range(attributes.size()))}
            if name == "svg" and parents:
                raise ValueError("it has one drawing inside another")
            if name in ("image", "feImage") and not values.get("href", "").lstrip().startswith("data:"):
                raise ValueError("it links to a picture in another file")
            if parents[-1:] == ["clipPath"]:
                is_plain = name == "rect" and "defs" in parents and not values.keys() & {"rx", "ry"}
                sides = (values.get(side, "0").removesuffix("px") for side in ("width", "height"))
                clips.append(QSizeF(*map(float, sides)) if is_plain else QSizeF(0, 0))
            parents.append(name)
    if reader.hasError():
        raise ValueError("it is empty, damaged or not an SVG")
    return clips
