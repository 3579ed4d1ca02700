"""What a camera can see of a blocking, worked out without drawing it."""

import functools
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from storyboarder.stage.geometry import Array, Z, vector
from storyboarder.stage.occupancy import occupancy
from storyboarder.stage.people.skeleton import PosedSkeleton
from storyboarder.stage.posing.actors import pose_actors
from storyboarder.stage.staging import Blocking

_TRUNK = ("pelvis", "spine_02", "spine_03")
_LIMBS = ("upperarm", "lowerarm", "hand", "thigh", "calf", "foot")

EMBRACES = ("kiss", "kiss on the cheek", "hug", "whisper")


class Sight:
    """A blocking with its people posed. Each person is a handful of spheres, which is enough to tell who hides whom."""

    def __init__(self, blocking: Blocking):
        self.blocking = blocking
        self.people = pose_actors(blocking)
        self._spheres = [_spheres(person) for person in self.people]

    def body(self, actor: int) -> Array:
        """(points, 3): the head first, then the trunk and the joints of the limbs."""
        return self._spheres[actor][:, :3]

    def outline(self, actor: int) -> Array:
        """(points, 3): what a frame must hold to show all of them, with room for fingers, shoes and a hat."""
        centres, radii = self._spheres[actor][:, :3], self._spheres[actor][:, 3:]
        return np.concatenate([centres + 1.3 * radii * side for side in (*np.eye(3), *-np.eye(3))])

    def face(self, actor: int) -> Array:
        """(4, 3): between the eyes, the chin and the two temples."""
        person = self.people[actor]
        offsets = vector([(0, 0, 0), (0, -1, 0), (0.6, 0, 0), (-0.6, 0, 0)]) * person.skeleton.head_radius
        return vector(person.eyes + offsets @ _head_turn(person).T)

    def facing(self, actor: int) -> Array:
        """The unit vector that their face points along."""
        return vector(_head_turn(self.people[actor]) @ Z)

    def hides(
        self, cameras: Array, targets: Array, ignoring: Collection[int] = (), margin: float = 0.22
    ) -> NDArray[np.bool_]:
        """As `Occupancy.blocks`, but people hide things too, apart from the actors in `ignoring`."""
        is_hidden = occupancy(self.blocking.set, self.blocking.props).blocks(cameras, targets, margin)
        # Two who kiss or hug are seen as one, and do not hide each other.
        pairs = (
            {n, a.contact.partner}
            for n, a in enumerate(self.blocking.actors)
            if a.contact and a.contact.action in EMBRACES
        )
        ignoring = {*ignoring, *(actor for pair in pairs if not pair.isdisjoint(ignoring) for actor in pair)}
        if others := [spheres for actor, spheres in enumerate(self._spheres) if actor not in ignoring]:
            spheres = np.concatenate(others)
            rays, to_centres = targets - cameras[:, None], spheres[:, :3] - cameras[:, None]
            # Each of these is (cameras, targets, spheres): the ray's nearest point to the sphere's centre.
            dots, lengths = rays @ to_centres.swapaxes(1, 2), (rays**2).sum(axis=-1, keepdims=True) + 1e-9
            shares = np.clip(dots / lengths, 0, 1)
            misses = (to_centres**2).sum(axis=-1)[:, None] - 2 * shares * dots + shares**2 * lengths
            is_hidden |= (misses < spheres[:, 3] ** 2).any(axis=-1)
        return is_hidden


@functools.lru_cache(maxsize=64)
def sight_of(blocking: Blocking) -> Sight:
    return Sight(blocking)


def _head_turn(person: PosedSkeleton) -> Array:
    return vector(person.turns[person.skeleton.bones.index("head")])


def _spheres(person: PosedSkeleton) -> Array:
    """(spheres, 4): each one's centre and radius."""
    skeleton = person.skeleton
    skull = person.eyes + _head_turn(person) @ vector((0, 0.1, -0.65)) * skeleton.head_radius
    return vector(
        [
            (*skull, 1.3 * skeleton.head_radius),
            *((*person.joint(bone), skeleton.chest[0]) for bone in _TRUNK),
            *((*person.joint(f"{bone}_{side}"), skeleton.limb_radius) for bone in _LIMBS for side in "lr"),
            *((*(person.joint(f"thigh_{s}") + person.joint(f"calf_{s}")) / 2, skeleton.limb_radius) for s in "lr"),
        ]
    )
