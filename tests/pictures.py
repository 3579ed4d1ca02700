"""Pictures that the real model tells apart, drawn for the tests."""

import math

from PIL import Image, ImageDraw

STAR = [
    (160 + radius * math.sin(step * math.pi / 5), 125 - radius * math.cos(step * math.pi / 5))
    for step, radius in enumerate([105, 42] * 5)
]
SHAPES = {
    "red-circle": lambda pen: pen.ellipse((70, 30, 250, 210), fill="red"),
    "blue-square": lambda pen: pen.rectangle((75, 35, 245, 205), fill="blue"),
    "green-triangle": lambda pen: pen.polygon([(160, 25), (265, 210), (55, 210)], fill="green"),
    "yellow-star": lambda pen: pen.polygon(STAR, fill="gold"),
    "black-cross": lambda pen: [pen.rectangle(box, fill="black") for box in [(140, 25, 180, 215), (65, 100, 255, 140)]],
    "purple-ring": lambda pen: pen.ellipse((70, 30, 250, 210), outline="purple", width=22),
    "orange-stripes": lambda pen: [pen.rectangle((x, 0, x + 20, 240), fill="darkorange") for x in range(0, 320, 40)],
    "pink-arrow": lambda pen: pen.polygon(
        [(40, 95), (190, 95), (190, 45), (285, 120), (190, 195), (190, 145), (40, 145)], fill="hotpink"
    ),
}
STORY = (
    "A red circle rolls in. It meets a blue square. A green triangle stands in their way. "
    "A yellow star shines above. They all rest by a black cross."
)
STORY_FRAMES = list(SHAPES)[:5]


def shape(name):
    picture = Image.new("RGB", (320, 240), "white")
    SHAPES[name](ImageDraw.Draw(picture))
    return picture


def draw_all(folder, names=SHAPES):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        shape(name).save(folder / f"{name}.png")
    return folder


def is_near(pixel, colour, within=12):
    return all(abs(a - b) <= within for a, b in zip(pixel, colour, strict=False))


def still(name, times=24):
    return [shape(name)] * times


def dissolve(start, end, times=18):
    """Either may be a colour."""
    start, end = (shape(side) if side in SHAPES else Image.new("RGB", (320, 240), side) for side in (start, end))
    return [Image.blend(start, end, (step + 1) / (times + 1)) for step in range(times)]


def film(path, frames, prepare=lambda stream: None):
    """At 24 frames a second."""
    import av

    with av.open(str(path), "w") as file:
        is_webm = path.suffix == ".webm"
        options = {"deadline": "realtime", "cpu-used": "8"} if is_webm else {"preset": "veryfast"}
        stream = file.add_stream("libvpx-vp9" if is_webm else "libx264", 24, options)
        stream.width, stream.height = frames[0].size
        prepare(stream)
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_image(frame)))
        file.mux(stream.encode())
    return path


ASTRONAUT_FACE = (-0.062, -0.27, 0.215)  # Its centre and height, in the units of a framing.
GRADES = {
    "as shot": lambda picture: picture,
    "black and white": lambda picture: picture.convert("L").convert("RGB"),
    "dark": lambda picture: picture.point(lambda level: round(130 * (level / 255) ** 2)),
}


def photo(name):
    """One of the public-domain photographs that scikit-image ships."""
    from skimage import data

    return Image.fromarray(getattr(data, name)())
