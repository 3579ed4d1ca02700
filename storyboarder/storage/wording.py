"""How messages about saving name times and panels."""

import time
from collections.abc import Sequence

_MOST_NAMED, _MOST_SOUNDS = 20, 5


def when(moment: float) -> str:
    """A time as a person would say it: "today at 14:05", "3 May at 09:30"."""
    then, now = time.localtime(moment), time.localtime()
    day = "today" if then[:3] == now[:3] else f"{then.tm_mday} {time.strftime('%B', then)}"
    if then.tm_year != now.tm_year:
        day += f" {then.tm_year}"
    return f"{day} at {time.strftime('%H:%M', then)}"


def panels(numbers: Sequence[str]) -> str:
    """Such as "panel 3", or "panels 3, 4A and 7"."""
    if len(numbers) == 1:
        return f"panel {numbers[0]}"
    if len(numbers) > _MOST_NAMED:
        return f"panels {', '.join(numbers[:_MOST_NAMED])} and {len(numbers) - _MOST_NAMED:,} more"
    return f"panels {', '.join(numbers[:-1])} and {numbers[-1]}"


def pictures_for(numbers: Sequence[str]) -> str:
    """Such as "the picture for panel 3". A picture that no numbered panel shows belongs to a parked one."""
    if not numbers:
        return "the picture for a cut panel"
    return f"the {'picture' if len(numbers) == 1 else 'pictures'} for {panels(numbers)}"


def sounds(names: Sequence[str]) -> str:
    """Such as "the sound “Rain”", or "the sounds “Rain”, “Door” and 4 more"."""
    more = f" and {len(names) - _MOST_SOUNDS:,} more" if len(names) > _MOST_SOUNDS else ""
    return f"the {'sound' if len(names) == 1 else 'sounds'} “{'”, “'.join(names[:_MOST_SOUNDS])}”{more}"


def lost_sounds(names: Sequence[str]) -> str:
    them = "it" if len(names) == 1 else "them"
    return f"There is no good copy of {sounds(names)}; import, record or read {them} again."


def graphics(names: Sequence[str]) -> str:
    return f"“{'”, “'.join(names[:_MOST_NAMED])}”"


def lost_graphics(names: Sequence[str]) -> str:
    return (
        f"There is no good copy of {graphics(names)}; choose {'that file' if len(names) == 1 else 'those files'} again."
    )
