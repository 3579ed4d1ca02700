"""Asks which picture model the library is to use, and acts on the answer."""

from PySide6.QtWidgets import QWidget

from storyboarder.library.large.cost import Cost
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.dialogs.picture_model import PictureModelDialog


def ask_picture_model(indexer: IndexingController, scheduler: DraftScheduler, window: QWidget) -> None:
    """The dialog opens once the cost has been worked out."""

    def ask(cost: Cost) -> None:
        dialog = PictureModelDialog(indexer.model_size, cost, window)
        dialog.accepted.connect(lambda: act_on(dialog))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def act_on(dialog: PictureModelDialog) -> None:
        goes_back = (indexer.model_size, dialog.size_chosen) == ("large", "base")
        indexer.choose_model(dialog.size_chosen)
        if goes_back:
            scheduler.reload_models()  # This frees the large model's memory.
        if dialog.deletes_files:
            indexer.delete_large_model()

    indexer.estimate_large_model(scheduler.uses_gpu, ask)
