"""The transitions and filters of Final Cut Pro 7's XML, as nested dictionaries. A list is a repeated element."""

from collections.abc import Iterable

from storyboarder.export.editing.sounds import SoundCut
from storyboarder.export.editing.stills import Keyframe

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


def levels(cut: SoundCut) -> Tree:
    keys = [(frame, _as_level(gain)) for frame, gain in cut.levels.items()]
    is_steady = len({level for _, level in keys}) == 1
    level = _parameter("Level", [] if is_steady else keys, _LOUDEST, _as_level(max(cut.levels.values())))
    return {
        "effect": _effect("Audio Levels", "audiolevels", "audiolevels", "audiolevels", "audio") | {"parameter": level}
    }


def _as_level(gain: float) -> str:
    return f"{min(gain, _LOUDEST):.5f}"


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
