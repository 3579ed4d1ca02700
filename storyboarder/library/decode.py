"""The one picture decoder, for indexing, dropping and export alike: upright, sRGB, on white."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageFile, UnidentifiedImageError

from storyboarder.errors import reason
from storyboarder.inference.checkpoint import PICTURE_SIZE
from storyboarder.library.file_types import UNSUPPORTED, is_raw
from storyboarder.library.tone_mapping import ColourSpace, to_srgb

pillow_heif.register_heif_opener()

# The formats are named because some of Pillow's other readers start outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
_MAX_PIXELS = 250_000_000
Image.MAX_IMAGE_PIXELS = None  # Pillow's limit would refuse a phone's 200 megapixels. Ours is checked below.
_SRGB = ImageCms.createProfile("sRGB")
_PNG_COLOUR_CHUNK = b"\0\0\0\4cICP"  # Its length and its name. Pillow does not read it.
_PNG_HEADER = 1 << 16  # Bytes.
_MIN_PREVIEW = 640  # Pixels. A RAW file with a smaller preview is developed instead.
_TRANSPOSITIONS: dict[object, Image.Transpose] = {  # By EXIF orientation.
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Size = tuple[int, int]
_Profiled = tuple[Image.Image, bytes | ColourSpace | None]  # A picture, and its ICC profile or its colour space.


class UnreadablePicture(Exception):
    """A file cannot be decoded. The message is a clause that names the cause."""


def decode(source: Path | bytes, longest: int, seconds: float | None = None) -> Image.Image:
    """The picture in RGB, reduced to at most `longest` pixels a side. For a clip, the frame at `seconds`."""
    return _srgb_on_white(*_read_within(source, longest, seconds))


def decode_with_transparency(source: Path, longest: int) -> Image.Image:
    """As `decode`, but in RGBA."""
    picture, profile = _read_within(source, longest)
    result = _srgb_on_white(picture.convert(picture.mode.removesuffix("A")), profile)
    result.putalpha(picture.getchannel("A") if picture.has_transparency_data else 255)
    return result


def decode_for_encoder(source: Path, seconds: float | None = None, side: int = PICTURE_SIZE) -> Image.Image:
    """The picture at no more than the size that the encoder needs. A panorama keeps its height."""

    def enough(size: Size) -> Size:
        # Halving a small picture would save nothing, and blur it.
        return size if min(size) < 4 * side else (side, side)

    return _srgb_on_white(*_read(source, seconds, enough))


def has_converted_colours(path: Path) -> bool:
    """Whether the picture names an HDR or wide-gamut colour space that is converted. No pixels are decoded."""
    with open_picture(path) as file:
        return isinstance(_colours(file, path), ColourSpace)


@contextmanager
def unreadable_on_failure() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise UnreadablePicture("it is empty, damaged or not a picture") from error
    except Exception as error:  # Decoders raise nearly anything on a damaged file.
        raise UnreadablePicture(reason(error)) from error


def _read_within(source: Path | bytes, longest: int, seconds: float | None = None) -> _Profiled:
    def fitted(size: Size) -> Size:
        scale = min(1, longest / max(size))
        return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))

    picture, profile = _read(source, seconds, fitted)
    picture.thumbnail((longest, longest), Image.Resampling.LANCZOS)
    return picture, profile


def _read(source: Path | bytes, seconds: float | None, min_size: Callable[[Size], Size]) -> _Profiled:
    """`min_size` takes the picture's size and returns the smallest size that will do."""
    with unreadable_on_failure():
        if isinstance(source, Path) and seconds is not None:
            # FFmpeg and LibRaw are slow to load, and often not needed.
            from storyboarder.library.clips import Clip

            with Clip(source) as clip:
                return _reduce(clip.still(seconds), min_size), None
        if isinstance(source, Path) and is_raw(source):
            return _read_raw(source, min_size)
        try:
            return _read_file(source, min_size)
        except UnidentifiedImageError:
            if isinstance(source, Path) and source.suffix.lower() in UNSUPPORTED:
                raise ValueError(UNSUPPORTED[source.suffix.lower()]) from None
            raise


def _read_file(
    source: Path | bytes, min_size: Callable[[Size], Size], turn: Image.Transpose | None = None
) -> _Profiled:
    with open_picture(source) as file:
        if file.width * file.height > _MAX_PIXELS:
            raise ValueError(f"it is over {_MAX_PIXELS // 1_000_000} megapixels")
        file.draft(None, min_size(file.size))  # A JPEG is decoded reduced, and a HEIC's thumbnail may be enough.
        file.load()
        turn = _TRANSPOSITIONS.get(_orientation(file), turn)
        picture = _reduce(file, min_size)  # It is reduced before anything copies it.
        return picture.transpose(turn) if turn is not None else picture.copy(), _colours(file, source)


def open_picture(source: Path | bytes) -> ImageFile.ImageFile:
    return Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS)


def _colours(file: Image.Image, source: Path | bytes) -> bytes | ColourSpace | None:
    """An ICC profile comes first, except in an HDR picture, where it is only there for programs that know no better."""
    profile: bytes | None = file.info.get("icc_profile")
    space = _named_colour_space(file, source)
    return space if space.is_hdr or (space.needs_conversion and not profile) else profile


def _named_colour_space(file: Image.Image, source: Path | bytes) -> ColourSpace:
    nclx = file.info.get("nclx_profile")
    if file.format == "AVIF":  # Pillow leaves out an AVIF's nclx box, but libheif reads the same container.
        with suppress(ValueError, SyntaxError, RuntimeError, EOFError):
            nclx = pillow_heif.open_heif(source).info.get("nclx_profile")
    elif file.format == "PNG":
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as png:
            header = png.read(_PNG_HEADER).partition(b"IDAT")[0]
        return ColourSpace(*header.partition(_PNG_COLOUR_CHUNK)[2][:2])
    return ColourSpace(nclx["color_primaries"], nclx["transfer_characteristics"]) if nclx else ColourSpace()


def _orientation(file: Image.Image) -> object:
    with suppress(Exception):  # Broken EXIF is no reason to lose the picture.
        return file.getexif().get(ExifTags.Base.Orientation)
    return None


def _read_raw(path: Path, min_size: Callable[[Size], Size]) -> _Profiled:
    from storyboarder.library import raw

    preview, turn = raw.preview(path)
    if isinstance(preview, bytes):
        with suppress(OSError):
            if max(open_picture(preview).size) >= _MIN_PREVIEW:
                return _read_file(preview, min_size, turn)
    elif preview and max(preview.size) >= _MIN_PREVIEW:
        return _reduce(preview if turn is None else preview.transpose(turn), min_size), None
    return _reduce(raw.develop(path), min_size), None


def _reduce(picture: Image.Image, min_size: Callable[[Size], Size]) -> Image.Image:
    """Converts the picture to eight bits, and shrinks it by a whole factor if it is far larger than needed."""
    factor = int(min(have / need for have, need in zip(picture.size, min_size(picture.size), strict=True)) / 2)
    if factor < 2:
        return _to_eight_bit(picture)
    # It goes a band at a time, as a 200-megapixel scan converted whole would take gigabytes.
    band = factor * 64
    bands = [
        _to_eight_bit(picture.crop((0, top, picture.width, min(top + band, picture.height)))).reduce(factor)
        for top in range(0, picture.height, band)
    ]
    whole = Image.new(bands[0].mode, (bands[0].width, sum(part.height for part in bands)))
    for number, part in enumerate(bands):
        whole.paste(part, (0, number * 64))
    return whole


def _to_eight_bit(picture: Image.Image) -> Image.Image:
    """Converts the picture to a mode that can be resampled: L, LA, RGB, RGBA or CMYK."""
    if picture.mode.startswith(("I", "F")):  # Pillow's own conversion clips these to white.
        white = 1 if picture.mode == "F" else 65535
        levels = np.nan_to_num(np.asarray(picture, np.float32)) * (255 / white)
        grey = Image.fromarray(levels.clip(0, 255).round().astype(np.uint8))
        if (clear := picture.info.get("transparency")) is not None:
            grey.putalpha(Image.fromarray(np.asarray(picture) != clear).convert("L"))
        return grey
    if picture.has_transparency_data:
        return picture.convert("LA" if picture.mode in {"L", "LA"} else "RGBA")
    return picture if picture.mode in {"L", "RGB", "CMYK"} else picture.convert("RGB")


def _srgb_on_white(picture: Image.Image, profile: bytes | ColourSpace | None) -> Image.Image:
    if isinstance(profile, ColourSpace):  # This comes first, because HDR's white is not 255.
        picture, profile = to_srgb(picture, profile), None
    if picture.has_transparency_data:
        ground = Image.new(picture.mode.removesuffix("A"), picture.size, "white")
        ground.paste(picture, mask=picture.getchannel("A"))
        picture = ground
    if profile:
        with suppress(ImageCms.PyCMSError):  # A broken profile is no reason to lose the picture.
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), _SRGB, outputMode="RGB") or picture
    picture = picture.convert("RGB")
    picture.info.clear()
    return picture
