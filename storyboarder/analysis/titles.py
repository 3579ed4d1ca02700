"""Takes the words that are shown on the screen out of a beat's action, so that they are not staged."""

import re
from collections.abc import Sequence
from dataclasses import replace

from storyboarder.board.request import FrameRequest
from storyboarder.story.supers import find_supers, labelled_actions

_CREDITS = re.compile(r"\W*(?:opening|main|end|closing) (?:titles?|credits)\b", re.IGNORECASE)
_LABEL = re.compile(r"[A-Z][A-Z -]*(?: ?#?\d)?(?: ?\([^()]*\))? ?:[\s\"“”'‘’/,]*\0[\0\s\"“”'‘’/,]*")


def without_titles(requests: Sequence[FrameRequest], position: int) -> FrameRequest:
    request = requests[position]
    beat, beats = request.beat, [other.beat for other in requests[max(position - 1, 0) : position + 1]]
    if beat.is_centred or (_CREDITS.match(request.scene.heading) and beat.action.isupper()):
        return replace(request, beat=replace(beat, action=""))
    action = labelled_actions(beats)[beat.id]
    lines = [line for words in find_supers(action) for line in words.text.split("\n")]
    for line in lines:
        before, found, after = action.rpartition(line)
        action = f"{before}\0{after}" if found else action
    action = _LABEL.sub("", action).replace("\0", "")
    return replace(request, beat=replace(beat, action=action)) if lines else request
