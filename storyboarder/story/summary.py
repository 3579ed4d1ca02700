"""Says what was understood of an imported story, so that a misreading shows at once."""

from collections import Counter
from collections.abc import Sequence

from storyboarder.progress import counted
from storyboarder.story.model import Story

_NAMED = 4  # How many speakers are named.


def summarise(story: Story, panels: int, notices: Sequence[str] = ()) -> str:
    """For example, "Found 2 scenes, 2 speakers (MARA, TOM) and 9 panels." The notices follow."""
    speakers = Counter(speech.speaker for beat in story.beats for speech in beat.dialogue)
    if not (story.scenes or speakers):
        found = f"Found {counted(panels, 'panel')}, and no scene headings or speakers."
    else:
        names = [name for name, _ in speakers.most_common(_NAMED)]
        if len(speakers) > _NAMED:
            names.append("…")
        cast = counted(len(speakers), "speaker") + (f" ({', '.join(names)})" if names else "")
        scenes = f"{counted(len(story.scenes), 'scene')}, " if story.scenes else ""
        found = f"Found {scenes}{cast} and {counted(panels, 'panel')}."
    return " ".join([found, *notices])
