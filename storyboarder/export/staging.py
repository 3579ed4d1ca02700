"""A sketch's `staging`, as the JSON gives it. All of it is derived from the geometry that is drawn."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from storyboarder.board.recipes import StageRecipe
from storyboarder.directing.pieces import corners_of
from storyboarder.stage.geometry import Y, facing, unit, vector
from storyboarder.stage.measure import shot_size, shows_actor, shows_points
from storyboarder.stage.posing.actors import postures
from storyboarder.stage.scenery.library import set_design
from storyboarder.stage.sight import sight_of
from storyboarder.stage.staging import Blocking, Staging


def describe_staging(recipe: StageRecipe, names: Mapping[str, str], aspect: float) -> dict[str, object]:
    """`names` has each character's name, by id."""
    staging = recipe.staging
    blocking, camera = staging.blocking, staging.camera
    set_name = (staging.location or blocking).set
    called = [names.get(actor.character, "") for actor in blocking.actors]
    people = [
        {
            "name": called[index],
            "posture": postures(blocking)[index],
            "holding": actor.holding,
            "touching": [called[other] for other in _touching(blocking, index)],
            "in_frame": shows_actor(staging, index, aspect),
            "position": _rounded(actor.position),
            "facing": _rounded(facing(actor.yaw)),
        }
        for index, actor in enumerate(blocking.actors)
        if actor.character
    ]
    return {
        "setting": set_name,
        "inside": set_design(set_name).is_inside,
        "time": blocking.time,
        "camera": {
            "size": shot_size(staging, aspect),
            "angle": recipe.angle,
            "lens": round(camera.lens),
            "position": _rounded(camera.position),
            "facing": _rounded(camera.axes[2]),
        },
        "people": people,
        "props": [{"kind": kind, "in_frame": is_seen} for kind, is_seen in _props(staging, aspect)],
        **({"location": {"path": staging.location.path}} if staging.location else {}),
    }


def _touching(blocking: Blocking, index: int) -> list[int]:
    pairs = ({n, actor.contact.partner} for n, actor in enumerate(blocking.actors) if actor.contact)
    others = {other for pair in pairs if index in pair for other in pair}
    return sorted(other for other in others if other != index and other < len(blocking.actors))


def _props(staging: Staging, aspect: float) -> Iterator[tuple[str, bool]]:
    """What was brought on, what is held, and the set's own pieces that the story names or someone is on."""
    blocking, sight = staging.blocking, sight_of(staging.blocking)
    for prop in (*blocking.props, *blocking.fixtures):
        corners = corners_of(prop)
        points = np.vstack(
            [corners.mean(axis=0), (corners + corners.mean(axis=0)) / 2, corners[corners[:, 1].argmax()]]
        )
        if prop in blocking.fixtures:  # It is one of the set's solids, so only its near side can be seen.
            points = points + np.ptp(corners, axis=0).max() / 2 * unit(vector(staging.camera.position) - points)
        yield prop.piece, shows_points(staging, points, aspect)
    brought = {prop.piece for prop in blocking.props}
    for index, actor in enumerate(blocking.actors):
        if actor.holding:
            yield actor.holding, shows_points(staging, sight.people[index].grip[None, :3, 3], aspect, index)
        if actor.support and actor.support.piece and actor.support.piece not in brought:
            heights = vector([actor.support.height + lift for lift in (0.05, 0.4)])
            yield actor.support.piece, shows_points(staging, actor.position + Y * heights[:, None], aspect, index)


def _rounded(point: ArrayLike) -> list[float]:
    return [round(value, 3) + 0.0 for value in vector(point).tolist()]  # Adding zero turns -0.0 into 0.0.
