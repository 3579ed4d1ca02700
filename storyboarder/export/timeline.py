"""The board as an editor's timeline, beside a folder of the stills and the sound that it cuts together.

All three formats are written here and not by the OpenTimelineIO library, with which the tests read them back. The
library needs a compiler on several systems, its XML leaves out the frame size, and its XML and EDL take quadratic time.
"""

from pathlib import Path

from storyboarder.export.editing import edl, fcp_xml, otio
from storyboarder.export.editing.sequence import Sequence
from storyboarder.export.editing.sounds import sound_files, sound_tracks
from storyboarder.export.editing.stills import write_shots
from storyboarder.export.exporter import frames_beside
from storyboarder.export.job import Job
from storyboarder.export.timing import cuts
from storyboarder.files import replacing

_LONGER_SIDE = 1920
_WRITERS = {".otio": otio.text_of, ".xml": fcp_xml.text_of, ".edl": edl.text_of}


def write(job: Job, path: Path) -> None:
    """The formats share one folder, so each writes all the stills and sounds. Only the XML plays moves."""
    folder, rate, size = frames_beside(path).absolute(), job.options.rate, job.frame_size(_LONGER_SIDE, even=True)
    suffix = path.suffix.lower()
    with replacing(path) as temporary, sound_files(job, folder) as sounds:  # The timeline changes last.
        shots = write_shots(job, folder, cuts(job.board, rate), size, with_movies=suffix == ".xml")
        sequence = Sequence(job.title, rate, size, shots, sound_tracks(job, sounds))
        temporary.write_bytes(_WRITERS[suffix](sequence, job.warnings).encode(errors="replace"))
