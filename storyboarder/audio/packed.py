"""A sound's bytes as a board stores them. The window handles these without loading FFmpeg."""

from typing import NamedTuple

from storyboarder.storage.media import MediaStore


class Packed(NamedTuple):
    """Opus in Ogg, and its length in seconds."""

    data: bytes
    length: float

    def keep(self, media: MediaStore, key: str) -> float:
        """Returns the length. A sound with no samples is not kept."""
        if self.length:
            media.add(key, self.data, "audio/ogg")
        return self.length
