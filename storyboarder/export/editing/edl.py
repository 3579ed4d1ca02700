"""A CMX 3600 edit list of the picture's cuts. Each numbered frame is a reel of its own, named as its file is."""

from storyboarder.export.editing.sequence import Sequence, one_line
from storyboarder.export.timing import is_drop_frame, timecode

_MOST_EVENTS = 999  # The format numbers its events with three digits.


def text_of(sequence: Sequence, warnings: list[str]) -> str:
    if len(sequence.shots) > _MOST_EVENTS:
        warnings.append(f"Some editors read only {_MOST_EVENTS} events of an EDL; if yours stops, use the XML.")
    if sequence.sound or any(shot.cut.head or shot.cut.tail for shot in sequence.shots):
        warnings.append("An EDL has only the picture's cuts; for the sound and the transitions, use the XML.")
    counting = "DROP FRAME" if is_drop_frame(sequence.rate) else "NON-DROP FRAME"
    lines = [f"TITLE: {sequence.title[:70]}", f"FCM: {counting}"]
    for shot in sequence.shots:
        cut, file = shot.cut, shot.numbered
        times = " ".join(timecode(frame, sequence.rate) for frame in (0, cut.length, cut.start, cut.end))
        lines += ["", f"{file.stem}  {file.stem:8} V     C        {times}", f"* FROM CLIP NAME: {file.name}"]
        lines += [f"* FROM CLIP: {' '.join(str(file).splitlines())}", f"* SHOT: {one_line(cut.entry.number)}"]
    return "\r\n".join([*lines, ""])
