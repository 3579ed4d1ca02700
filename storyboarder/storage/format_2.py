"""Turns a document of board format 2 into one of format 3."""

import json
import re
from dataclasses import asdict, replace
from typing import Any

from pydantic import ValidationError

from storyboarder.board.character import Character, new_character
from storyboarder.board.edits import update
from storyboarder.board.model import Board
from storyboarder.board.shot import Shot
from storyboarder.cartoon.sketch import Sketch
from storyboarder.schemas import adapter_for
from storyboarder.stage.appearance import Appearance

Json = dict[str, Any]
_CURRENT = "current in format 2"  # Stands for a panel's digest until there is a board to work it out from.
_NUMBERED_LINE = re.compile(r"#([^#\s]+)#[^\S\n]*$", re.MULTILINE)


def upgrade(old: Json) -> Json:
    story, cast = old.get("story", {}), _Cast(old.get("looks", {}))
    scenes = _scenes(story.get("scenes", []), story.get("text", ""))
    captions = {beat["id"]: _caption(beat) for beat in story.get("beats", [])}
    panels = [_panel(panel, captions.get(panel["beat"]), cast) for panel in old.get("panels", [])]
    parked = [{**spot, "panel": _panel(spot["panel"], spot["caption"], cast)} for spot in old.get("parked", [])]
    folders = old.get("folders", {})  # By heading, with "" for the whole board.
    return {
        **old,
        "story": {**story, "scenes": scenes},
        "panels": panels,
        "parked": parked,
        "cast": [asdict(character) for character in cast.by_name.values()],
        "look": "pencil" if old.get("pencil") else "grey" if old.get("grey") else "original",
        "folder": folders.get(""),
        "scene_folders": {scene["id"]: folders[scene["heading"]] for scene in scenes if scene["heading"] in folders},
    }


def with_digests(board: Board) -> Board:
    """The last step, once the upgraded document is a board: a panel that was current in format 2 stays so."""
    digests = {entry.panel.id: entry.digest for entry in board.entries if entry.panel.drafted_for == _CURRENT}
    return update(board, digests, lambda panel: replace(panel, drafted_for=digests[panel.id]))


class _Cast:
    """Format 2 knew people only by name. Each name becomes a character when it is first met."""

    def __init__(self, looks: Json):
        self.by_name: dict[str, Character] = {}
        for name, look in looks.items():
            self.by_name[name] = replace(self[name], appearance=_valid(Appearance, look))

    def __getitem__(self, name: str) -> Character:
        if name not in self.by_name:
            self.by_name[name] = new_character(name)
        return self.by_name[name]


def _scenes(headings: list[str], text: str) -> list[Json]:
    """Format 2 dropped scene numbers, but they are still in the text."""
    numbers: dict[str, list[str]] = {}
    for line in reversed(text.splitlines()):
        number = _NUMBERED_LINE.search(line)
        heading = (line[: number.start()] if number else line).strip().removeprefix(".")
        numbers.setdefault(heading, []).append(number[1] if number else "")
    return [
        {"id": f"scene-{index}", "heading": heading, "number": (numbers.get(heading) or [""]).pop()}
        for index, heading in enumerate(headings)
    ]


def _caption(beat: Json) -> str:
    speeches = (f"{speech['speaker']}: {speech['text']}" for speech in beat.get("dialogue", []))
    return "\n".join(filter(None, [beat["action"], *speeches]))


def _panel(old: Json, caption: str | None, cast: _Cast) -> Json:
    request = old.get("search") or caption
    if like := old.get("like"):
        request = f"{request}\n{like.get('digest') or json.dumps(like['recipe'], sort_keys=True)}"
    alternatives = (
        {"background": _background(other["frame"], cast), "score": other["score"]}
        for other in old.get("alternatives", [])
    )
    details = old.get("details", {})
    shot = Shot().with_text(*(details.get(key) for key in ("size", "angle", "movement", "lens")))
    return {
        **old,
        "frame": {"background": _background(old.get("frame"), cast), "layers": old.get("marks", [])},
        "alternatives": [other for other in alternatives if other["background"]],
        "like": _background(like, cast),
        "drafted_for": _CURRENT if old.get("sought") == request else None,
        "end_framing": old.get("move"),
        "shot": asdict(shot),
    }


def _background(old: Json | None, cast: _Cast) -> Json | None:
    """A recipe that is no sketch was shown as an empty frame, so that is what it becomes."""
    if old is None:
        return None
    if "recipe" not in old:
        return {**old, "kind": "picture"}
    actors = [_figure(actor, cast) if "look" in actor else actor for actor in old["recipe"].get("actors", [])]
    sketch = _valid(Sketch, {**old["recipe"], "actors": actors})
    return sketch and {"kind": "cartoon", "source": old["source"], "sketch": sketch}


def _figure(old: Json, cast: _Cast) -> Json:
    return {**old, "character": cast[old["name"]].id if old["name"] else "", "appearance": old["look"]}


def _valid(kind: type, value: object) -> Any:
    try:
        return adapter_for(kind).validate_python(value)
    except ValidationError:
        return None
