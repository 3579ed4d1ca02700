"""Reduces a sketch to what a generator can learn: a setting, up to two people, what they hold, and one thing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from storyboarder.cartoon.shapes import rgba
from storyboarder.cartoon.sketch import Appearance, Figure, Prop, Sketch, Time, Weather
from storyboarder.cartoon.wardrobe import GREY_HAIR, HAIR_COLOURS, SKINS, TOPS
from storyboarder.cartoon.world import props, settings

Size = Literal["establishing", "wide", "full", "medium", "close-up", "insert"]

SEATS = ["chair", "armchair", "stool", "bench", "office chair", "log"]
MOUNTS = {"bed": "lie", "horse": "ride", "bicycle": "ride", "motorcycle": "ride", "car": "drive", "boat": "drive"}
HAIR_SHADES = [*HAIR_COLOURS, GREY_HAIR]
SEATED = ["sit", "work", "talk", "hold", "drink", "weep"]
LONG = {"horse", "car", "boat"}  # Only a wide shot holds these mounts.
_FOR_ONE = {"bed", *LONG}  # These are too long to share a frame with a second person.
_FURNITURE = {"table", "desk", *SEATS}
_WHOLE_BODY = {"lie", "fall", "swim", "jump", "kick", "crouch", "kneel", "sit on the ground", "sneak", "climb", "ride"}


@dataclass(frozen=True)
class Setup:
    """What the generator is asked to paint in one frame."""

    setting: str
    time: Time = "day"
    weather: Weather = "clear"
    size: Size = "wide"
    left: Figure | None = None
    right: Figure | None = None
    thing: str | None = None

    @property
    def figures(self) -> list[Figure]:
        return [figure for figure in (self.left, self.right) if figure]


def setup_of(sketch: Sketch) -> Setup:
    """The set-up nearest to a sketch."""
    people = sorted((figure for figure in sketch.figures if not figure.from_behind), key=lambda figure: figure.x)
    people = people or sketch.figures[:1]
    left, right = (people[0], people[-1]) if len(people) > 1 else (None, None)
    if len(people) == 1:
        left, right = (people[0], None) if people[0].facing > 0 else (None, people[0])
    things = [actor.kind for actor in sketch.actors if isinstance(actor, Prop)]
    things = [thing for thing in things if belongs(thing, sketch.setting)]
    # Furniture is the last choice, since what is on it matters more.
    thing = min(things, key=_FURNITURE.__contains__, default=None)
    size = "medium" if sketch.camera.size == "over the shoulder" else sketch.camera.size
    if size == "medium" and thing and thing not in _FURNITURE:
        size = "full"  # A medium shot would leave the thing out.
    return nearest_trained(Setup(sketch.setting, sketch.time, sketch.weather, size, left, right, thing))


def is_portable(thing: str | None) -> bool:
    return thing is not None and thing in props() and props()[thing].rests in {"hand", "table"}


def nearest_trained(setup: Setup) -> Setup:
    """The nearest set-up that is trained on. Training and the app both call this, so they cannot drift apart."""
    setting = settings()[setup.setting]
    left, right = (figure and _nearest_figure(figure, setup.setting) for figure in (setup.left, setup.right))
    if left and right and {left.on, right.on} & _FOR_ONE:
        left, right = (left, None) if left.on in _FOR_ONE else (None, right)
    setup = replace(setup, left=left, right=right, thing=setup.thing if belongs(setup.thing, setup.setting) else None)
    if setting.is_airless:
        setup = replace(setup, time="day")
    if setting.is_airless or setting.is_inside:
        setup = replace(setup, weather="clear")
    setup = replace(setup, size=_possible_size(setup))
    if setup.figures and (setup.size in {"medium", "close-up"} or setup.figures[0].on in _FOR_ONE):
        setup = replace(setup, thing=None)
    if setup.size == "establishing" and is_portable(setup.thing):
        setup = replace(setup, thing=None)
    if setup.size == "close-up":  # Only the face is seen.
        left, right = (f and replace(f, pose="stand", on=None, holding=None) for f in (setup.left, setup.right))
        setup = replace(setup, left=left, right=right)
    return setup


def _possible_size(setup: Setup) -> Size:
    figures, size, setting = setup.figures, setup.size, settings()[setup.setting]
    if size == "establishing" and (figures or setting.is_inside):
        return "wide"
    if not figures and is_portable(setup.thing) and size != "establishing":
        return "insert"
    if not figures and size in {"medium", "close-up", "insert"}:
        return "full"
    if size == "insert":
        size = "full" if setup.thing else "medium"
    if size == "close-up" and len(figures) > 1:
        size = "medium"
    if size in {"medium", "full"} and any(figure.on in LONG for figure in figures):
        return "wide"
    if size == "medium" and any(figure.pose in _WHOLE_BODY or figure.on in {"bench", "log"} for figure in figures):
        return "full"
    return size


def belongs(thing: str | None, location: str) -> bool:
    """Whether training ever puts it in that setting."""
    if thing is None or thing not in props():
        return False
    kind, setting = props()[thing], settings()[location]
    if setting.is_inside:
        return kind.rests in {"animal", "ground", "table", "hand"} and kind.extent[3] < 2.5
    if setting.is_water or setting.is_submerged:
        return kind.rests == "water" or (setting.is_water and kind.rests in {"sky", "far"})
    return kind.rests != "water" or location in {"beach", "harbour", "lake"}


def _nearest_figure(figure: Figure, location: str) -> Figure:
    pose, on, setting = figure.pose, figure.on, settings()[location]
    if on and on not in SEATS and on not in MOUNTS:
        on = {"drive": "car", "ride": "bicycle", "sit": "armchair"}.get(props()[on].pose)
    if setting.is_submerged or (setting.is_water and on != "boat"):
        pose, on = "swim", None
    elif on in MOUNTS:
        pose = MOUNTS[on]
    elif on:
        pose = pose if pose in SEATED else "sit"
    elif pose in {"sit", "work", "ride", "drive"}:
        pose = "sit on the ground"
    appearance = Appearance(
        figure.appearance.build,
        figure.appearance.age,
        _nearest_colour(figure.appearance.skin, SKINS),
        figure.appearance.hair,
        _nearest_colour(figure.appearance.hair_colour, HAIR_SHADES),
        figure.appearance.outfit,
        _nearest_colour(figure.appearance.top, TOPS),
        hat=figure.appearance.hat,
        beard=figure.appearance.beard,
        glasses=figure.appearance.glasses,
    )
    holding = figure.holding if is_portable(figure.holding) and pose != "swim" and on not in LONG else None
    return Figure("", appearance, pose, figure.expression, holding, on)


def _nearest_colour(colour: str, known: Sequence[str]) -> str:
    if colour in known:
        return colour
    return min(known, key=lambda other: sum((a - b) ** 2 for a, b in zip(rgba(colour), rgba(other), strict=True)))
