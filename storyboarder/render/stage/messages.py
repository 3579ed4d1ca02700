"""What the painter and the rendering process say to each other."""

from dataclasses import dataclass
from typing import Literal

from storyboarder.stage.staging import Staging

StageLook = Literal["colour", "grey"]
Quality = Literal["draft", "print", "final"]  # A print's pixels are too small to see, so it is antialiased less.


@dataclass(frozen=True)
class RenderRequest:
    """Asks for one frame. The answer is its RGBA bytes from the top row down, or a StoryboarderError."""

    staging: Staging
    width: int
    height: int
    look: StageLook = "colour"
    moment: float = 0
    quality: Quality = "final"
    backdrop: bytes | None = None  # For a staging on location: the photo as it is to be seen, in RGB, at this size.


@dataclass(frozen=True)
class Driver:
    """The OpenGL in use. It is the process's first message, unless that is a StoryboarderError."""

    renderer: str
    version: str

    @property
    def is_software(self) -> bool:
        return any(name in self.renderer.lower() for name in ("llvmpipe", "softpipe", "software", "basic render"))

    def __str__(self) -> str:
        return f"{self.version}, on {self.renderer}" + (", which draws on the CPU" if self.is_software else "")
