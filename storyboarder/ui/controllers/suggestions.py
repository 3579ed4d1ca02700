"""What the banner suggests when nothing is wrong and nothing is under way."""

from collections.abc import Callable, Iterator

from storyboarder.board.moment_edits import cover_moments, undercovered
from storyboarder.board.request_edits import weak_panels
from storyboarder.board.source_info import NO_SOURCE, source_named
from storyboarder.board.story_edits import mark_seen
from storyboarder.progress import counted
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.controllers.file_commands import FileCommands
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.document import Document
from storyboarder.ui.widgets.banner import Notice


def suggestions(
    document: Document,
    indexer: IndexingController,
    scheduler: DraftScheduler,
    file_commands: FileCommands,
    ask_model: Callable[[], object],
) -> Iterator[Notice]:
    """Yields all that apply, the most useful first."""
    board = document.board

    if 0 < scheduler.library_size_searched < indexer.pictures:
        text = f"The library now has {indexer.pictures:,} pictures. Redraft to search them all; locked frames stay."
        yield Notice(text, {"Redraft": scheduler.redraft})

    if changed := [panel.id for panel in board.panels if panel.changed]:
        yield Notice(
            f"The new draft changed {counted(len(changed), 'panel')}.",
            {
                "Next Changed": document.select_next_changed,
                "Mark All as Seen": lambda: document.attempt("Mark as Seen", mark_seen, changed),
            },
        )

    if weak := len(weak_panels(board)):
        button = "Sketch Them" if weak > 1 else "Sketch It"
        yield Notice(f"Nothing in the library fits {counted(weak, 'panel')} well.", {button: document.sketch_weak})

    if scheduler.contradicted:
        text = f"The story's place, time or cast has changed for {counted(scheduler.contradicted, 'other panel')}."
        yield Notice(text, {"Redraft": scheduler.redraft})

    if crowded := len(undercovered(board)):
        text = f"There is more than one frame can show in {counted(crowded, 'paragraph')}."
        yield Notice(text, {"Add Shots": lambda: document.attempt("Add a Shot of Each Event", cover_moments)})

    yield from map(Notice, scheduler.notices)

    source = source_named(board.source)
    if source is NO_SOURCE:
        yield Notice("This board is text only. Choose where its frames come from, under the story.")
    elif not source.uses_generator and indexer.folders == [] and not indexer.is_busy:
        origin = "This is the starter library" if source.searches_library else "These frames are sketches"
        text = f"{origin}. Add a folder to board from your own pictures."
        yield Notice(text, {"Add Folder…": file_commands.ask_library_folder})

    if scheduler.uses_gpu and source.searches_library and indexer.pictures and indexer.model_size is None:
        yield Notice(
            "With your GPU, the large picture model is worth having: it finds the right picture more often.",
            {"See the Cost…": ask_model, "Keep the Base Model": lambda: indexer.choose_model("base")},
        )

    if scheduler.fallback:
        yield Notice(f"Running on the CPU: {scheduler.fallback}. `storyboarder doctor` gives the remedy.")
