"""Backgrounds that are drawn when they are needed, at any size. `kind` and `version` say which painter draws one."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from storyboarder.board.appearances import aged, for_cartoon, for_stage
from storyboarder.cartoon.edits import with_recast
from storyboarder.cartoon.sketch import Sketch
from storyboarder.schemas import adapter_for, lasting_digest
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.location import still_at
from storyboarder.stage.staging import Actor, ShotAngle, ShotSize, Staging

# For some characters' ids: the id that takes their place and, unless it is None, a new appearance.
Recasting = Mapping[str, tuple[str, Appearance | None]]


@dataclass(frozen=True)
class StageRecipe:
    """A frame of the 3-D stage. Its size and angle are measured from the staging, and kept because that is slow."""

    source: str
    staging: Staging
    size: ShotSize
    angle: ShotAngle
    kind: Literal["stage"] = field(default="stage", kw_only=True)
    version: Literal[1] = field(default=1, kw_only=True)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(adapter_for(Staging).dump_json(self.staging)).hexdigest()

    @cached_property
    def stills(self) -> tuple["StageRecipe", ...]:
        """What the camera sees, with no arrows: one picture, or those at the start and the end of a move."""
        moments = (0, 1) if self.staging.end_camera else (0,)
        return tuple(replace(self, staging=still_at(self.staging, moment)) for moment in moments)

    def copy_key(self, variant: str) -> str:
        """The key of a still's pixels among the board's media. `variant` is from `copy_variant`."""
        return f"stage-{self.lasting_key}-{variant}"

    @cached_property
    def lasting_key(self) -> str:
        """Unlike `key`, it is the same in later versions, so it can be stored."""
        return lasting_digest(Staging, self.staging)[:32]

    def without_arrows(self, actors: Collection[int]) -> "StageRecipe":
        kept = tuple(actor for actor in self.staging.arrows if actor not in actors)
        return replace(self, staging=replace(self.staging, arrows=kept))

    def cast(self) -> dict[str, Appearance]:
        """By character id."""
        return {actor.character: actor.usual or actor.appearance for actor in self.staging.blocking.actors}

    def recast(self, casting: Recasting) -> "StageRecipe":
        def recast_actor(actor: Actor) -> Actor:
            character, appearance = casting.get(actor.character, (actor.character, None))
            if appearance is None:
                return replace(actor, character=character)
            is_another_age = actor.usual is not None and actor.usual.age != actor.appearance.age  # As in a flashback.
            here = aged(appearance, actor.appearance.age) if is_another_age else appearance
            return replace(
                actor, character=character, appearance=here, usual=None if here == appearance else appearance
            )

        blocking = self.staging.blocking
        blocking = replace(blocking, actors=tuple(map(recast_actor, blocking.actors)))
        return replace(self, staging=replace(self.staging, blocking=blocking))


@dataclass(frozen=True)
class CartoonRecipe:
    """A frame of the flat cartoon."""

    source: str
    sketch: Sketch
    kind: Literal["cartoon"] = field(default="cartoon", kw_only=True)
    version: Literal[1] = field(default=1, kw_only=True)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(adapter_for(Sketch).dump_json(self.sketch)).hexdigest()

    @cached_property
    def lasting_key(self) -> str:
        return lasting_digest(Sketch, self.sketch)[:32]

    def cast(self) -> dict[str, Appearance]:
        """By character id."""
        return {figure.character: for_stage(figure.appearance) for figure in self.sketch.figures}

    def recast(self, casting: Recasting) -> "CartoonRecipe":
        flat = {old: (new, for_cartoon(dressed) if dressed else None) for old, (new, dressed) in casting.items()}
        return replace(self, sketch=with_recast(self.sketch, flat))


Recipe = StageRecipe | CartoonRecipe


def copy_variant(is_grey: bool, aspect: float) -> str:
    """Names what a sketch's stored pixels depend on, besides its recipe."""
    return f"{'grey' if is_grey else 'colour'}-{aspect:.3f}"
