"""Train a StoryGAN Model: opens its window, and puts the finished model to use."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from storyboarder.board.request_edits import set_source
from storyboarder.board.source_info import STORYGAN
from storyboarder.ui.commands.context import Context
from storyboarder.ui.commands.model import Command


def _show(context: Context) -> None:
    from storyboarder.ui.dialogs.training import TrainingDialog  # It is not needed at launch.

    dialog = context.window.findChild(TrainingDialog)
    if dialog is None:
        dialog = TrainingDialog(context.file_commands.chooser, context.window)
        dialog.model_chosen.connect(partial(_use, context))
        dialog.ended_unseen.connect(partial(_announce, context))
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


def _use(context: Context, model: Path) -> None:
    context.document.edit("StoryGAN Model", replace(set_source(context.board, STORYGAN.name), generator=str(model)))
    context.scheduler.retry()


def _announce(context: Context, model: Path | None, cause: str) -> None:
    tell = context.file_commands.operations.tell
    if model:
        tell("Your StoryGAN model is trained.", {"Use for This Board": partial(_use, context, model)})
    else:
        tell(cause, {"Show Training": partial(_show, context)}, is_error=True)


TRAIN = Command("Train a StoryGAN &Model…", _show)
