"""What `draft` and `export` do with a finished board."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from storyboarder.board.fitting import fit
from storyboarder.board.frame import Background, Picture
from storyboarder.board.model import Board
from storyboarder.board.recipes import StageRecipe
from storyboarder.cli.console import Meter, say, show
from storyboarder.cli.export_options import options_in
from storyboarder.cli.sound import add_voices
from storyboarder.export.exporter import export
from storyboarder.export.staging import describe_staging
from storyboarder.storage.media import MediaStore


def with_paperwork(board: Board, media: MediaStore, arguments: Namespace) -> Board:
    """`--logo` and `--watermark` take the place of the board's own."""
    paperwork = board.paperwork
    if arguments.logo:
        from storyboarder.render.graphic_files import import_graphic  # It loads the picture decoders.

        paperwork = replace(paperwork, logo=import_graphic(arguments.logo.expanduser(), media))
    if arguments.watermark is not None:
        paperwork = replace(paperwork, watermark=arguments.watermark)
    return replace(board, paperwork=paperwork)


def write_outputs(board: Board, media: MediaStore, name: str, targets: Sequence[str], arguments: Namespace) -> None:
    warnings = []
    if arguments.voices:
        board = add_voices(board, media)
    if arguments.fit:
        board = fit(board, arguments.fit)
    for target in targets:
        warnings += export(board, media, target, name, options_in(arguments), Meter())
        say(f"Wrote {target}")
    for warning in dict.fromkeys(warnings):
        say(warning)
    if arguments.json:
        show(json.dumps(_as_json(board)))
    elif not targets:
        for entry in board.entries:
            path = entry.panel.frame.background and _origin(entry.panel.frame.background)["path"]
            show(f"{entry.number:>3}  {entry.beat.caption}" + (f"\n     {path}" if path else ""))


def _as_json(board: Board) -> dict[str, object]:
    scenes = board.story.headings
    panels = [
        {
            "number": entry.number,
            "scene": None if entry.beat.scene is None else scenes[entry.beat.scene],
            "action": entry.beat.action,
            "duration": entry.duration,
            "weak": entry.panel.weak,
            "dialogue": [{"speaker": speech.speaker, "text": speech.text} for speech in entry.beat.dialogue],
            "frame": (shown := entry.panel.frame.background)
            and _origin(shown) | _embedded_timecode(shown) | _staging(shown, board),
            "alternatives": [
                {**_origin(other.background), "score": other.score, **_embedded_timecode(other.background)}
                for other in entry.panel.alternatives
            ],
            "locked": entry.panel.locked,
            "notes": entry.panel.notes,
            "details": entry.panel.details.texts,
            "scene_number": scene.number if (scene := board.story.scene_of(entry.beat)) and scene.number else None,
            "client_notes": entry.panel.client_notes,
            "supers": entry.panel.frame.texts,
        }
        for entry in board.entries
    ]
    return {"title": board.story.title, "scenes": scenes, "panels": panels}


def _origin(background: Background) -> dict[str, str | float | None]:
    path, timecode = (background.path, background.timecode) if isinstance(background, Picture) else (None, None)
    return {"source": background.source, "path": path, **({} if timecode is None else {"timecode": timecode})}


def _staging(background: Background, board: Board) -> dict[str, object]:
    if not isinstance(background, StageRecipe):
        return {}
    return {"staging": describe_staging(background, {person.id: person.name for person in board.cast}, board.aspect)}


def _embedded_timecode(background: Background) -> dict[str, str]:
    """It is apart from `_origin` because new keys go after the released ones."""
    if isinstance(background, Picture) and background.embedded_timecode:
        return {"embedded_timecode": background.embedded_timecode}
    return {}
