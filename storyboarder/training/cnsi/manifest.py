"""What a folder of the paper's models holds."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from storyboarder.errors import StoryboarderError
from storyboarder.files import replacing

MANIFEST = "paper.json"
CNN_MODEL = "paper-cnn.onnx"
SENTENCE_MODEL = "paper-sentence.onnx"
PICTURE_MODEL = "paper-picture.onnx"
STORY_MODELS = {"NSI": "paper-nsi.onnx", "CNSI": "paper-cnsi.onnx"}
SIGLIP = "siglip"  # The manifest names this as its CNN if the features are the app's own; the folder then has no CNN.


class Manifest(BaseModel):
    """Describes a folder of the paper's models. It is written last, so a folder that has one is complete."""

    version: Literal[1] = 1
    cnn: str = Field(pattern=r"^\w+$")
    classes: list[str]  # The names of the CNN's classes.
    words: list[str]

    def write(self, folder: Path) -> None:
        with replacing(folder / MANIFEST) as temporary:
            temporary.write_text(self.model_dump_json(), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    remedy = "give the folder that `storyboarder train cnsi --paper` wrote"

    def require(*names: str) -> None:
        if missing := next((name for name in names if not (folder / name).is_file()), None):
            raise StoryboarderError(f"There is no {missing} in {folder}; {remedy}.")

    require(MANIFEST, SENTENCE_MODEL, PICTURE_MODEL, *STORY_MODELS.values())
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError as error:
        raise StoryboarderError(f"{folder / MANIFEST} is damaged or from a later version; {remedy}.") from error
    if manifest.cnn != SIGLIP:
        require(CNN_MODEL)
    return manifest
