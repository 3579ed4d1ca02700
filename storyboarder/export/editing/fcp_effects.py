"""The transitions and filters of Final Cut Pro 7's XML, as nested dictionaries. A list is a repeated element."""

from collections.abc import Iterable
from fractions import Fraction

from storyboarder.export.editing.sounds import SoundCut
from storyboarder.export.editing.stills import Keyframe
from storyboarder.export.timing import frame_at

Tree = dict[str, object]

_LOUDEST = 3.98109  # The format's limit, 12 dB, as a factor.


def dissolve(through_black: bool = False) -> Tree:
    name = "Dip to Color Dissolve" if through_black else "Cross Dissolve"
    effect = _effect(name, name, "Dissolve", "transition", "video") | {
        "startratio": 0,
        "endratio": 1,
        "reverse": "FALSE",
    }
    black = {"parameterid": "color", "name": "Color", "value": {"alpha": 255, "red": 0, "green": 0, "blue": 0}}
    return effect | {"parameter": black} if through_black else effect


def motion(keyframes: list[Keyframe], handle: int) -> Tree:
    """Programs differ on whether these are shares of the still or of the frame, so the two are of one size."""
    scales = [(handle + key.frame, f"{100 * key.scale:.3f}") for key in keyframes]
    centres = [(handle + key.frame, {"horiz": f"{key.x:.6f}", "vert": f"{key.y:.6f}"}) for key in keyframes]
    parameters = [_parameter("Scale", scales, 1000), _parameter("Center", centres)]
    return {"effect": _effect("Basic Motion", "basic", "motion", "motion", "video") | {"parameter": parameters}}


def levels(cut: SoundCut, rate: Fraction) -> Tree:
    clip = cut.clip
    full, first, last = min(_LOUDEST, 10 ** (clip.gain / 20)), cut.source_start, frame_at(clip.trim + clip.length, rate)
    points = {first + frame_at(clip.fade_in, rate): full, last - frame_at(clip.fade_out, rate): full}
    points |= {frame: 0 for frame, fade in ((first, clip.fade_in), (last, clip.fade_out)) if frame_at(fade, rate)}
    keys = [(frame, f"{level:.5f}") for frame, level in sorted(points.items())] if 0 in points.values() else []
    level = _parameter("Level", keys, _LOUDEST, f"{full:.5f}")
    return {
        "effect": _effect("Audio Levels", "audiolevels", "audiolevels", "audiolevels", "audio") | {"parameter": level}
    }


def _effect(name: str, key: str, category: str, kind: str, medium: str) -> Tree:
    return {"name": name, "effectid": key, "effectcategory": category, "effecttype": kind, "mediatype": medium}


def _parameter(name: str, keys: Iterable[tuple[int, object]], most: float = 0, value: object = None) -> Tree:
    """A key's frame counts from the start of the clip's file. `value` is by default the first key's."""
    keyframes = [{"when": frame, "value": value} for frame, value in keys]
    limits = {"valuemin": 0, "valuemax": most} if most else {}
    return {
        "parameterid": name.lower(),
        "name": name,
        **limits,
        "value": value or keyframes[0]["value"],
        "keyframe": keyframes,
    }
