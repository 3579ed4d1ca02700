"""Reads back the shot list that Storyboarder exports. Its cells are taken as they are, with nothing guessed."""

from storyboarder.board.panel import LONGEST, SHORTEST
from storyboarder.board.shot import MAX_TERM, Shot
from storyboarder.importing.shots import ListedShot
from storyboarder.importing.tables.model import MERGED, Row, Table
from storyboarder.importing.tables.timing import read_times
from storyboarder.importing.tables.vocabulary import is_listed
from storyboarder.story.model import Speech

_TERMS = {"size": "Size", "angle": "Angle", "move": "Movement", "lens": "Lens"}
_READ = {"Shot", "Scene", *_TERMS.values(), "Action", "Dialogue", "Notes", "Seconds"}
# These follow from the board, and the next export works them out again.
_DERIVED = {"Start", "Frames", "Source", "Source file", "Source timecode", "Revision mark"}


def is_own_export(header: Row) -> bool:
    return set(header) >= _READ | {"Source file"}


def read_own_export(header: Row, body: Table) -> tuple[list[ListedShot], list[str]]:
    """Returns the shots, and notices. A column that the user has added goes to the notes."""
    names = [name or f"Column {index + 1}" for index, name in enumerate(header)]
    names += [f"Column {index + 1}" for index in range(len(names), max(map(len, body), default=0))]
    rows = [dict(zip(names, (cell.replace(MERGED, "") for cell in row), strict=False)) for row in body]
    rows = [dict.fromkeys(_READ, "") | row for row in rows if any(row.values())]
    shots = (row for row in rows if row["Action"] or row["Dialogue"] or not is_listed(row["Shot"], "totals"))
    notices = []
    if any(row.get("Source file") for row in rows):
        notices.append("A shot list holds no pictures, so frames are found anew; open the .sbrd to have the old ones.")
    return list(map(_read_row, shots)), notices


def _read_row(row: dict[str, str]) -> ListedShot:
    shot = ListedShot(row["Action"], number=row["Shot"], heading=row["Scene"], scene_number=row.get("Scene number", ""))
    for line in filter(str.strip, row["Dialogue"].split("\n")):
        speaker, colon, words = line.partition(": ")
        shot.speeches.append(
            Speech(speaker, words, is_listed(speaker, "voices")) if colon else Speech("VOICE", line, True)
        )
    terms = {field: row[name] for field, name in _TERMS.items() if len(row[name]) <= MAX_TERM}
    shot.shot = Shot().with_text(**terms)
    unplaced = [name for name in row if name not in _READ | _DERIVED | {"Scene number", "Client notes"}]
    unplaced += [name for field, name in _TERMS.items() if field not in terms]
    times = read_times(row["Seconds"])
    if len(times) == 1 and SHORTEST <= times[0].seconds <= LONGEST:
        shot.duration = times[0].seconds
    else:
        unplaced.append("Seconds")
    shot.notes = list(filter(None, [row["Notes"], *(f"{name}: {row[name]}" for name in unplaced if row[name])]))
    shot.client_notes = list(filter(None, [row.get("Client notes")]))
    return shot
