"""Loads the plates for an export, which goes on past a sketch that cannot be drawn, and names it."""

from storyboarder.board.panel import Panel
from storyboarder.board.recipes import Recipe
from storyboarder.errors import StoryboarderError
from storyboarder.export.job import Job
from storyboarder.render.panels import plate_for
from storyboarder.render.plates import Plate
from storyboarder.render.stage.messages import Quality

_UNKNOWN_SETTING = "This version of Storyboarder lacks its setting; update, or choose another frame."


def export_plate(job: Job, panel: Panel, width: int, quality: Quality = "final") -> Plate:
    try:
        plate = plate_for(job.board, panel, job.media, width, quality)
    except StoryboarderError as error:
        plate, cause = Plate.blank(job.board.aspect), str(error)
    else:
        cause = _UNKNOWN_SETTING
    if plate.image is None and isinstance(panel.frame.background, Recipe):
        job.note_fault(panel, "The sketch for panel {} cannot be drawn and is left blank.", cause)
    return plate
