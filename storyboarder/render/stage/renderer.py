"""Draws a frame in passes: shadows, geometry, ambient light, shading and ink, blur, and the finish."""

import math
from dataclasses import dataclass
from functools import partial

from OpenGL import GL
from PIL import Image

from storyboarder.render.stage.cutouts import cutout_instance, shadow_instance
from storyboarder.render.stage.memory import GpuCache
from storyboarder.render.stage.messages import Quality, RenderRequest, StageLook
from storyboarder.render.stage.models import GpuModel
from storyboarder.render.stage.packing import PARTS_PER_MODEL
from storyboarder.render.stage.photo_light import lit_by
from storyboarder.render.stage.programs import Uniforms, program
from storyboarder.render.stage.shadows import Shadows
from storyboarder.render.stage.targets import Format, Picture, Size, Target
from storyboarder.render.stage.uniforms import camera_uniforms, light_uniforms
from storyboarder.stage.assembly import Assembly, assemble
from storyboarder.stage.camera import Camera
from storyboarder.stage.instance import Instance, Role
from storyboarder.stage.travel import camera_at

_MODEL_BUDGET, _PICTURE_BUDGET, _TARGET_BUDGET = 24 << 20, 32 << 20, 128 << 20  # bytes
_DRAFT_PIXELS = 640 * 360  # A larger draft is drawn at this size and stretched.
_SUPERSAMPLED_PIXELS = 1760 * 990  # A smaller final frame is drawn larger, up to this size, and reduced.
_MOST_SUPERSAMPLING, _PRINT_SUPERSAMPLING = 2, 1.25
_THUMBNAIL_PIXELS, _THUMBNAIL_SUPERSAMPLING = 400 * 225, 1.5  # Thumbnails come by the dozen, and must be quick.
_LEAST_BLUR = 1.0  # Pixels. Below this the blur's pass is left out.
_MODEL_IDS = 2047  # As in buffers.glsl.


@dataclass(frozen=True, eq=False)
class _Drawn:
    """An instance whose model is on the GPU."""

    instance: Instance
    model: GpuModel


class Renderer:
    """It needs a current OpenGL context, and keeps models, textures and shadow maps on the GPU between frames."""

    def __init__(self) -> None:
        self._models: GpuCache[GpuModel] = GpuCache(_MODEL_BUDGET)
        self._pictures: GpuCache[Picture] = GpuCache(_PICTURE_BUDGET)
        self._targets: GpuCache[Target] = GpuCache(_TARGET_BUDGET)
        self._shadows = Shadows()
        self._no_vertices = GL.glGenVertexArrays(1)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glDisable(GL.GL_DITHER)

    def render(self, request: RenderRequest) -> bytes:
        camera, size = camera_at(request.staging, request.moment), (request.width, request.height)
        assembly = assemble(request.staging.blocking, camera, *min(size, _working_size(size, request.quality)))
        if request.backdrop is None:
            return self.draw(assembly, camera, size, request.look, request.quality)
        backdrop = Image.frombytes("RGB", size, request.backdrop)
        assembly, photo = lit_by(backdrop, assembly, request.staging), Picture(backdrop)
        try:
            return self.draw(assembly, camera, size, request.look, request.quality, photo)
        finally:
            photo.release()

    def draw(
        self,
        assembly: Assembly,
        camera: Camera,
        size: Size,
        look: StageLook,
        quality: Quality,
        photo: Picture | None = None,
    ) -> bytes:
        """RGBA, from the top row down. A `photo` takes the place of the ground and the sky."""
        working = _working_size(size, quality)
        uniforms = {**camera_uniforms(camera, size[0] / size[1], working), **light_uniforms(assembly, camera)}
        if photo:
            uniforms |= {"photo": photo.texture, "defocus": 0}  # It has been softened already.
        try:
            drawn = self._upload(assembly, camera)
            GL.glEnable(GL.GL_DEPTH_TEST)
            uniforms |= self._draw_shadows(drawn, camera, uniforms)
            uniforms |= self._draw_geometry([one for one in drawn if one.instance.role != "shadow"], uniforms)
            GL.glDisable(GL.GL_DEPTH_TEST)
            uniforms |= self._shade(uniforms, look)
            return self._finish(uniforms, size, look, quality)
        finally:
            for cache in (self._models, self._pictures, self._targets, self._shadows.cache):
                cache.trim()

    def _upload(self, assembly: Assembly, camera: Camera) -> list[_Drawn]:
        cutouts = [cutout_instance(cutout, camera) for cutout in assembly.cutouts]
        cutouts += [shadow_instance(cutout, assembly.light.key_direction) for cutout in assembly.cutouts]
        return [
            _Drawn(one, self._models.get(one.model, partial(GpuModel, one.model, one.role == "cutout")))
            for one in (*assembly.instances, *filter(None, cutouts))
            if any(len(mesh.triangles) for mesh in one.model.meshes)
        ]

    def _draw_shadows(self, drawn: list[_Drawn], camera: Camera, uniforms: Uniforms) -> Uniforms:
        casters = [one for one in drawn if one.model.casts_shadow.any()]
        cast = [(one.model, one.instance.placement) for one in casters if one.instance.role in ("actor", "held")]
        rest = [(one.model, one.instance.placement) for one in casters if one.instance.role not in ("actor", "held")]
        side = 2048 if max(uniforms["size"]) > 1000 else 1024
        GL.glDisable(GL.GL_CULL_FACE)
        of_set = self._shadows.of_set(rest, uniforms["key_direction"], camera, side)
        of_cast = self._shadows.of_cast(cast, uniforms["key_direction"], side // 2)
        return {
            "set_shadows": of_set.texture,
            "cast_shadows": of_cast.texture,
            "to_set_shadows": of_set.to_clip,
            "to_cast_shadows": of_cast.to_clip,
            "shadow_texels": (of_set.texel, of_cast.texel),
        }

    def _draw_geometry(self, drawn: list[_Drawn], uniforms: Uniforms) -> Uniforms:
        target = self._use_target("geometry", uniforms["size"], "colour", "colour", "floats", "depth")
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        prepared, floor_model = set(), 0
        for number, one in enumerate(drawn):
            instance = one.instance
            seen = one.model.in_view(uniforms["to_clip"] @ instance.placement, 2 / uniforms["size"][0])
            first_id = _model_id(number, instance.role) * PARTS_PER_MODEL
            floor_model = _model_id(number, "ground") if instance.role == "ground" else floor_model
            # The ground is pushed back a little, so that a road or a rug wins over it at any distance.
            _switch(GL.GL_POLYGON_OFFSET_FILL, instance.role == "ground")
            GL.glPolygonOffset(0.25, 4)
            for batch in one.model.batches:
                if not seen[batch.meshes].any():
                    continue
                shader = program("mesh", "mesh", f"PATTERN {batch.pattern}")
                own = {"placement": instance.placement, "first_id": first_id}
                if (image := batch.texture) is not None:
                    own["picture"] = self._pictures.get(id(image), partial(Picture, image)).texture
                shader.use(own if shader in prepared else {**uniforms, **own})
                prepared.add(shader)
                _switch(GL.GL_CULL_FACE, batch.is_closed)
                one.model.draw(seen, batch.meshes)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glDisable(GL.GL_CULL_FACE)
        self._cover_frame("backdrop", uniforms)
        buffers = dict(zip(("paint_buffer", "normal_buffer", "depth_buffer"), target.textures, strict=False))
        return {**buffers, "floor_model": floor_model}

    def _shade(self, uniforms: Uniforms, look: StageLook) -> Uniforms:
        defines = ["GREY"] if look == "grey" else []
        pools, glows = self._use_target("ambient", _halved(uniforms["size"]), "colour", "colour").textures
        self._cover_frame("ambient", uniforms, *defines)
        (image,) = self._use_target("shaded", uniforms["size"], "colour").textures
        defines += ["PHOTO"] if "photo" in uniforms else []
        self._cover_frame("shade", {**uniforms, "pool_buffer": pools, "glow_buffer": glows}, *defines)
        return {"image": image}

    def _finish(self, uniforms: Uniforms, size: Size, look: StageLook, quality: Quality) -> bytes:
        uniforms = {**uniforms, "supersampling": uniforms["size"][0] / size[0]}
        # The grey look says depth with paler markers and lines, as its artist would.
        is_blurred = look == "colour" and min(uniforms["defocus"], 1) * uniforms["widest_blur"] > _LEAST_BLUR
        switches = {
            "GREY": look == "grey",
            "DRAFT": quality == "draft",
            "DEPTH_OF_FIELD": is_blurred and quality != "draft",
            "WEATHER": any(uniforms[name] for name in ("rainfall", "snowfall", "bubbles")),
        }
        if switches["DEPTH_OF_FIELD"]:
            (blurred,) = self._use_target("blurred", _halved(uniforms["size"]), "colour").textures
            self._cover_frame("blur", uniforms)
            uniforms = {**uniforms, "blurred": blurred}
        target = self._use_target("finished", size, "colour")
        self._cover_frame("finish", uniforms, *(name for name, is_on in switches.items() if is_on))
        return target.read()

    def _use_target(self, purpose: str, size: Size, *formats: Format) -> Target:
        target = self._targets.get((purpose, size), partial(Target, size, *formats))
        target.use()
        return target

    def _cover_frame(self, shader: str, uniforms: Uniforms, *defines: str) -> None:
        program("screen", shader, *defines).use(uniforms)
        GL.glBindVertexArray(self._no_vertices)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)


def _working_size(size: Size, quality: Quality) -> Size:
    """The size at which a frame is drawn, before the finish."""
    pixels = size[0] * size[1]
    if quality == "draft":
        scale = min(1, math.sqrt(_DRAFT_PIXELS / pixels))
    elif pixels <= _THUMBNAIL_PIXELS:
        scale = _THUMBNAIL_SUPERSAMPLING
    else:
        most = _PRINT_SUPERSAMPLING if quality == "print" else _MOST_SUPERSAMPLING
        scale = min(max(1, math.sqrt(_SUPERSAMPLED_PIXELS / pixels)), most)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _model_id(number: int, role: Role) -> int:
    """The sky has 0 and the set what is above it. Actors are below 0, and extras below them."""
    own = 1 + number % _MODEL_IDS
    return {"actor": -own, "held": -own, "extra": -own - _MODEL_IDS}.get(role, own)


def _halved(size: Size) -> Size:
    return (size[0] + 1) // 2, (size[1] + 1) // 2


def _switch(capability: int, is_on: bool) -> None:
    (GL.glEnable if is_on else GL.glDisable)(capability)
