"""storyboarder draft"""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from storyboarder.board.edits import with_repeatable_ids
from storyboarder.board.model import MAX_PANELS, Board
from storyboarder.board.moment_edits import cover_moments, undercovered
from storyboarder.board.request_edits import sketch_weak, weak_panels
from storyboarder.board.results import take_results
from storyboarder.board.source_info import NO_SOURCE, SKETCH, SourceInfo, default_source, source_named
from storyboarder.cli.console import Meter, say
from storyboarder.cli.outputs import with_paperwork, write_outputs
from storyboarder.cli.sound import add_audio
from storyboarder.errors import StoryboarderError
from storyboarder.export import exporter
from storyboarder.importing.importer import Imported, import_file, import_stream
from storyboarder.library.catalogue import has_folders
from storyboarder.story.model import Story

_STORY_NAME = "{story}"


def run(arguments: Namespace) -> None:
    # Check all that can be checked first, since indexing can take minutes.
    source = (
        source_named(arguments.source) if arguments.source else default_source(bool(arguments.library) or has_folders())
    )
    if arguments.generator and not source.uses_generator:
        raise StoryboarderError("--generator is a model for StoryGAN; add --source storygan.")
    empty = Board(
        Story(split=arguments.split),
        source=source.name,
        k=arguments.k,
        seed=arguments.seed,
        look="pencil" if arguments.pencil else "grey" if arguments.grey else "original",
        numbering=arguments.numbering,
        continuity=arguments.continuity / 100,
        generator=arguments.generator and os.path.abspath(arguments.generator),
    )
    imports = [_import(story, empty, arguments.frame) for story in arguments.stories]
    imports = [each._replace(board=with_paperwork(each.board, each.media, arguments)) for each in imports]
    names = ["Storyboard" if story == "-" else Path(story).stem for story in arguments.stories]
    targets = [[output.replace(_STORY_NAME, name) for output in arguments.outputs] for name in names]
    _check_targets(targets, arguments.stories)
    imports = [one._replace(board=add_audio(one.board, one.media, arguments.audio)) for one in imports]

    fill = (lambda board: board) if source is NO_SOURCE else _load_drafter(arguments, source)
    for (board, media, _), name, outputs in zip(imports, names, targets, strict=True):
        write_outputs(fill(replace(board, aspect=arguments.aspect or board.aspect)), media, name, outputs, arguments)


def _import(story: str, empty: Board, frames: list[tuple[str, Path]]) -> Imported:
    name = "Standard input" if story == "-" else story
    if story == "-":
        imported = import_stream(sys.stdin.buffer if sys.stdin else io.BytesIO(), name, empty)
    else:
        imported = import_file(Path(story), empty)
    for notice in imported.notices:
        say(f"{name}: {notice}")
    if not imported.board.panels:
        raise StoryboarderError(f"{name} has no story in it; write at least one sentence.")
    # A timeline's stills are named by these, so an editor's links outlast drafting the script again.
    imported = imported._replace(board=with_repeatable_ids(imported.board))
    if frames:
        from storyboarder.cli.locked_frames import lock_frames  # It loads the picture decoders.

        return imported._replace(board=lock_frames(imported.board, imported.media, frames, name))
    return imported


def _check_targets(targets: list[list[str]], stories: list[str]) -> None:
    claimed: set[str] = set()
    for outputs in targets:
        for target in outputs:
            exporter.check(target)
            if os.path.realpath(target) in map(os.path.realpath, stories):
                raise StoryboarderError(f"{target} is the story itself; choose another name for the output.")
            if os.path.realpath(target) in claimed:
                raise StoryboarderError(
                    f"Several stories would be written to {target}; give the stories different names "
                    f'and put {_STORY_NAME} in the output\'s, as in -o "{_STORY_NAME}.pdf".'
                )
        claimed.update(map(os.path.realpath, outputs))


def _load_drafter(arguments: Namespace, source: SourceInfo) -> Callable[[Board], Board]:
    # These imports are slow, since they load the model libraries.
    from storyboarder.cli.index import index_and_report, rebuild_and_report
    from storyboarder.drafting.drafter import Drafter
    from storyboarder.render.stage.painter import why_unavailable
    from storyboarder.sources.resources import Resources

    searches = source.searches_library
    if searches and not arguments.library:
        rebuild_and_report()
    resources = Resources(
        Meter(), index_and_report(arguments.library) if searches and arguments.library else [], arguments.score
    )
    if searches and not len(resources.index()):
        raise StoryboarderError("No indexed pictures can be reached; plug their drive in, or use --source sketch.")
    if searches and resources.texts.device.fallback:
        say(f"Running on the {resources.texts.device}.")
    if source is SKETCH or arguments.sketch_weak:
        resources.why_no_stage = why_unavailable()
    drafter = Drafter(resources)
    told: set[str] = set()

    def fill(board: Board) -> Board:
        draft = drafter.draft(board)
        for notice in sorted(set(draft.notices) - told):
            say(notice)
        told.update(draft.notices)
        board = take_results(board, draft)
        # Adding shots would change the numbers that --frame was given.
        if undercovered(board) and not arguments.frame and len(board.panels) < MAX_PANELS / 2:
            return fill(cover_moments(board))
        return fill(sketch_weak(board)) if arguments.sketch_weak and weak_panels(board) else board

    return fill
