"""What the large model would cost on this machine, for this library. The window imports this, so it loads no model."""

import shutil
from dataclasses import dataclass

from storyboarder.inference import checkpoint, device_setting
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.database import retry_if_rebuilt
from storyboarder.library.large import table
from storyboarder.progress import counted

READING = "Reading pictures with the large model"
SUGGESTION = "With a GPU, the large picture model is worth having: `storyboarder setup --model large` states its cost."
# The converted towers, as shares of the checkpoint's size. A GPU needs both kinds, since it is tried against the CPU.
_INT8_SHARE, _FLOAT_SHARE = 0.275, 0.7
_VECTOR_BYTES = 4300  # A vector fills a page of the catalogue, and has an entry in its index.
_PICTURE_SECONDS = 1.2  # On one core of an AMD EPYC with AVX2.


@dataclass(frozen=True)
class Cost:
    """What is still to be paid before the large model can serve. Sizes are in bytes."""

    download: int
    disk: int
    free: int
    stored: int  # What its files take already.
    pictures: int  # Those that it has yet to read.
    seconds: float  # On the CPU.
    has_gpu: bool

    @property
    def shortage(self) -> str:
        """Why it cannot be had, or nothing if it can."""
        if self.disk <= self.free:
            return ""
        return (
            f"The large picture model needs {in_bytes(self.disk)} of disk, and {in_bytes(self.free)} is free; "
            "make room, or keep the base model."
        )

    def rows(self) -> list[tuple[str, str]]:
        """Each kind of cost, with its amount in words."""
        time = f"{_duration(self.seconds)} for {counted(self.pictures, 'picture')}"
        time += " on the CPU alone; less on your GPU" if self.has_gpu else ", on the CPU"
        return [
            ("Download", f"{in_bytes(self.download)}, once" if self.download else "none; it is here"),
            ("Disk", f"{in_bytes(self.disk)} more, of {in_bytes(self.free)} free" if self.disk else "no more"),
            ("Indexing", time if self.pictures else "none for the pictures that are in the library now"),
            ("From then on", "new pictures take about 5 times as long to index, and drafts 4 times"),
        ]


@retry_if_rebuilt
def estimate_cost(has_gpu: bool = False) -> Cost:
    model = checkpoint.LARGE
    with open_catalogue() as catalogue:
        pictures = len(table.unread_in(catalogue, catalogue.folder_paths()))
    weights = model.files[checkpoint.WEIGHTS].size
    files = weights * (1 + _INT8_SHARE + (_FLOAT_SHARE if has_gpu else 0))
    stored = model.size_on_disk()
    lacking = files - stored
    streams, threads = device_setting.streams_and_threads()
    return Cost(
        download=0 if model.is_present() else weights,
        # The shares are rounded, so a small remainder means that every file is here.
        disk=round(lacking if lacking > files / 50 else 0) + pictures * _VECTOR_BYTES,
        free=shutil.disk_usage(model.folder()).free,
        stored=stored,
        pictures=pictures,
        seconds=pictures * _PICTURE_SECONDS / (streams * threads),
        has_gpu=has_gpu,
    )


def in_bytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"


def _duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    minutes = round(seconds / 60)
    return f"about {counted(minutes, 'minute') if minutes < 100 else counted(round(minutes / 60), 'hour')}"
