"""A whole person, dressed and posed."""

import functools
from dataclasses import replace

from storyboarder.stage.appearance import Appearance
from storyboarder.stage.mesh import Mesh, rgb
from storyboarder.stage.people.design import outfit_design
from storyboarder.stage.people.head import face_meshes, headwear
from storyboarder.stage.people.outfit import outfit_texture
from storyboarder.stage.people.pieces import Detail, SkinnedMesh, bone_transforms, piece
from storyboarder.stage.people.skeleton import PosedSkeleton
from storyboarder.stage.staging import Expression

_SKIN = ("hands", "arms", "shins")
_SEWN = ("top", "skirt", "tails")  # These are one garment, with no ink between them.
_GAZE_STEP = 0.06  # Gazes are rounded to this, so that a slight move reuses the same eyes.


def figure_meshes(appearance: Appearance, posed: PosedSkeleton, expression: Expression, detail: Detail) -> list[Mesh]:
    """In the set's space. Low detail suits a figure up to 120 pixels tall, and high one over about 600."""
    left, up, _ = (posed.gaze @ posed.turns[posed.skeleton.bones.index("head")]).tolist()
    gaze = (round(left / _GAZE_STEP) * _GAZE_STEP, round(up / _GAZE_STEP) * _GAZE_STEP)
    parts = (
        *_body(appearance, detail),
        *headwear(appearance, detail),
        *face_meshes(appearance, expression, detail, gaze),
    )
    transforms = bone_transforms(posed)
    return [part.posed(transforms) for part in parts]


@functools.lru_cache(24)
def _body(appearance: Appearance, detail: Detail) -> tuple[SkinnedMesh, ...]:
    texture, parts = outfit_texture(appearance, detail), []
    for name in outfit_design(appearance.outfit).pieces:
        part = piece(name, appearance, detail)
        if name in _SKIN:
            mesh = replace(part.mesh, colours=part.mesh.colours * rgb(appearance.skin), surface="skin", part=name)
        else:
            mesh = replace(
                part.mesh, surface="cloth", part="garment" if name.endswith(_SEWN) else name, texture=texture
            )
        parts.append(replace(part, mesh=mesh))
    return tuple(parts)
