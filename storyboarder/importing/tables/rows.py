"""Reads the rows under a table's header as shots, each cell into its field."""

import re
from collections.abc import Sequence
from itertools import pairwise

from storyboarder.board.panel import LONGEST, SHORTEST
from storyboarder.importing.shots import ListedShot, name_some
from storyboarder.importing.tables import camera
from storyboarder.importing.tables.columns import CAMERA, HEARD, LEADING_NUMBER, NUMBER, TIMED, Column
from storyboarder.importing.tables.model import MERGED, Row, Table, filled_cells
from storyboarder.importing.tables.scenes import read_scene_cells, split_heading
from storyboarder.importing.tables.speakers import AudioReader
from storyboarder.importing.tables.timing import TimeColumn, is_time, read_times, read_timing
from storyboarder.importing.tables.vocabulary import is_listed, term_key
from storyboarder.story.prose import has_words, is_finished
from storyboarder.story.supers import find_supers

_SCENE_ROLES = frozenset({"scene", "location", "interior", "daytime"})
_DITTO = re.compile(r"[\"”〃]|''|ditto|same|same as above|as above", re.IGNORECASE)
_LEADING_TIME = re.compile(r"[(\[]([^()\[\]]{2,30})[)\]]:?\s*|(\d*:\d\d ?[-–—] ?\d*:\d\d):?\s+")
_TRAILING_TIME = re.compile(r"[(\[](:\d\d|[\d.]{1,5} ?s(?:ecs?|econds)?\.?)[)\]]\.?$")
_TRANSITION = re.compile(r"(?:CUT|FADE|DISSOLVE|WIPE)(?: \w+){0,2}:\s+(?=\S)", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-[A-Z][a-z]{2}|\d\d?/\d\d?/\d{4}")
_LONGEST_HEADING = 10  # Words.


class RowReader:
    """Reads one table's rows. What it had to guess or could not place is in `notices` afterwards."""

    def __init__(self, columns: Sequence[Column]):
        self.notices: list[str] = []
        self.remarks: list[str] = []  # Those that no shot has followed yet.
        self._columns = columns
        self._roles = {column.role for column in columns}

    def read(self, body: Table) -> list[ListedShot]:
        rows, shots = self._find_shots(body)
        audio = AudioReader(self._columns, rows)
        inline_times = [self._read_row(row, shot, audio) for row, shot in zip(rows, shots, strict=True)]
        self._read_durations(rows, shots, inline_times)
        unknown = [c.header for at, c in enumerate(self._columns) if not c.role and any(row[at] for row in rows)]
        if unknown:
            self.notices.append(f"These columns are in the notes, as they have no field: {name_some(unknown)}.")
        self.notices += audio.notices
        return shots

    def _find_shots(self, body: Table) -> tuple[Table, list[ListedShot]]:
        """Sets aside section titles, totals and blank rows. Returns the others at full width, and a shot for each."""
        rows: Table = []
        shots: list[ListedShot] = []
        waiting = ListedShot()
        above = [""] * len(self._columns)
        for row in body:
            cells = filled_cells(row)
            if not cells:
                continue
            if self._is_total(row):
                self.remarks.append(" ".join(cells))
            elif self._is_section(row):
                if waiting.heading:
                    self.remarks.append(waiting.heading)
                read_scene_cells({"scene": cells[:1]}, waiting)
            else:
                row = above = self._resolve(row, above)
                roles = {column.role for column, cell in zip(self._columns, row, strict=True) if cell}
                if roles <= _SCENE_ROLES:
                    self._read_scene(row, waiting)
                elif roles - _SCENE_ROLES - {"number"} - TIMED or (roles & TIMED and "number" in roles):
                    waiting.remarks, self.remarks = self.remarks, []
                    rows.append(row)
                    shots.append(waiting)
                    waiting = ListedShot()
                elif not all(map(NUMBER.fullmatch, cells)) or roles & TIMED:  # Not just a template's unused row.
                    self.remarks.append(" ".join(cells))
        if waiting.heading:
            self.remarks.append(waiting.heading)
        return rows, shots

    def _is_total(self, row: Row) -> bool:
        words = [cell for cell in filled_cells(row) if not read_times(cell)]
        return bool(words) and len(words) <= 2 and is_listed(re.split(r"[:=\d]", words[0][:80])[0], "totals")

    def _is_section(self, row: Row) -> bool:
        cells = filled_cells(row)
        if len(cells) != 1 or MERGED in row or len(cells[0].split()) > _LONGEST_HEADING or NUMBER.fullmatch(cells[0]):
            return False
        heading, rest = split_heading(cells[0])
        if heading:
            return not rest
        if len(row) == 1 and len(self._columns) > 1:
            return not is_finished(cells[0])
        return self._columns[row.index(cells[0])].role in TIMED | {"number"} and not read_times(cells[0])

    def _resolve(self, row: Row, above: Row) -> Row:
        """Fills in merged cells and ditto marks, but not so that a speech is said twice or a time is counted twice."""
        if len(row) == 1 and "picture" in self._roles:
            first = [column.role for column in self._columns].index("picture")
            row = [""] * first + row
        resolved = []
        for column, cell, last in zip(self._columns, row + [""] * len(above), above, strict=False):
            if cell == MERGED:
                cell = "" if column.role in HEARD | TIMED | {"number"} else last
            elif _DITTO.fullmatch(cell) and column.role in CAMERA | _SCENE_ROLES:
                cell = last
            elif re.fullmatch(r"[-–—/]*", cell) or is_listed(cell, "nothing"):
                cell = ""
            resolved.append(cell)
        return resolved

    def _read_scene(self, row: Row, shot: ListedShot) -> None:
        cells: dict[str, list[str]] = {}
        for column, cell in zip(self._columns, row, strict=True):
            if cell and column.role in _SCENE_ROLES:
                cells.setdefault(column.role, []).append(cell)
        read_scene_cells(cells, shot)

    def _read_row(self, row: Row, shot: ListedShot, audio: AudioReader) -> str:
        """Returns any time that is written into the picture's cell."""
        self._read_scene(row, shot)
        cells = [(column, cell) for column, cell in zip(self._columns, row, strict=True) if cell]
        speaker = next((cell for column, cell in cells if column.role == "speaker"), "")
        time = ""
        # A column of its own has the first say on a number or a camera term.
        for column, cell in sorted(cells, key=lambda pair: pair[0].role in ("picture", "type", "camera")):
            if column.role == "picture":
                time = self._read_picture(cell, shot) or time
            elif column.role in HEARD:
                audio.read(column, cell, speaker, shot)
            elif column.role in CAMERA:
                _read_camera(column, cell, shot)
            elif column.role == "number" and _DATE.fullmatch(cell):
                shot.notes.append(f"{column.header}: {cell}")
                self.notices.append(f"“{column.header}” holds dates, which are in the notes; format it as text.")
            elif column.role == "number" and not shot.number:
                shot.number = found[1] if (found := NUMBER.fullmatch(cell)) else " ".join(cell.split())
            elif column.role == "notes":
                shot.notes.append(cell)
            elif column.role not in TIMED | _SCENE_ROLES | {"speaker"}:
                shot.notes.append(f"{column.header}: {cell}")
                shot.supers += find_supers(shot.notes[-1].replace("\n", " "), is_list=True)
        speakers = {speech.speaker for speech in shot.speeches}
        shot.notes += [
            f"{c.header}: {cell}" for c, cell in cells if c.role == "speaker" and cell.upper() not in speakers
        ]
        return time

    def _read_picture(self, cell: str, shot: ListedShot) -> str:
        time = ""
        if (numbered := LEADING_NUMBER.match(cell)) and shot.number in ("", numbered[1] or numbered[2]):
            shot.number, cell = numbered[1] or numbered[2], cell[numbered.end() :]
        if not self._roles & TIMED:
            timed = _LEADING_TIME.match(cell) or _TRAILING_TIME.search(cell)
            if timed and is_time(timed[timed.lastindex or 0]):
                time, cell = timed[timed.lastindex or 0], (cell[: timed.start()] + cell[timed.end() :]).strip()
        if transition := _TRANSITION.match(cell):
            shot.notes.append(transition[0].strip())
            cell = cell[transition.end() :]
        heading, rest = split_heading(cell)
        if heading and not self._roles & {"location"}:
            read_scene_cells({"scene": [heading]}, shot)
            cell = rest
        terms, rest = camera.split_prefix(cell)
        for field, text in terms:
            is_spare = rest.endswith(cell) and getattr(shot.shot, field).text  # The words still say it.
            if not is_spare:
                _add_term(shot, field, text, "Camera")
        if has_words(rest):
            stop = "" if not shot.action or is_finished(shot.action) else "."
            shot.action = f"{shot.action}{stop} {_join_lines(rest)}".strip()
        return time

    def _read_durations(self, rows: Table, shots: Sequence[ListedShot], inline_times: Sequence[str]) -> None:
        columns = [
            TimeColumn(column.role, column.header, [row[index] for row in rows])
            for index, column in enumerate(self._columns)
            if column.role in TIMED
        ] or [TimeColumn("time", "Time", inline_times)]
        timing = read_timing(columns, len(rows))
        self.notices += timing.notices
        unread = []
        for index, (shot, seconds) in enumerate(zip(shots, timing.durations, strict=True)):
            is_usable = seconds is None or SHORTEST <= seconds <= LONGEST
            shot.duration = seconds if is_usable else None
            for column, understood in zip(columns, timing.understood, strict=True):
                if (cell := column.cells[index]) and not (understood[index] and shot.duration):
                    shot.notes.append(f"{column.header}: {cell}")
                    if not shot.duration and not (is_usable and read_times(cell)):
                        unread.append(cell)
        if unread:
            self.notices.append(f"These times give no duration, and are in the notes: {name_some(unread)}.")


def _read_camera(column: Column, cell: str, shot: ListedShot) -> None:
    if column.role not in ("type", "camera"):
        _add_term(shot, column.role, cell, column.header)
    elif camera.is_camera(cell):
        for field, text in camera.split_terms(cell):
            _add_term(shot, field, text, column.header)
    elif column.role == "type" and not shot.shot.size.text and "shot" in term_key(column.header):
        _add_term(shot, "size", cell, column.header)
    else:
        for field, text in camera.split_terms(cell):
            if field and not getattr(shot.shot, field).text:
                _add_term(shot, field, text, column.header)
        shot.notes.append(f"{column.header}: {cell}")


def _add_term(shot: ListedShot, field: str, text: str, header: str) -> None:
    if fuller := camera.add_term(shot.shot, field, text):
        shot.shot = fuller
    else:
        shot.notes.append(f"{header}: {text}")


def _join_lines(text: str) -> str:
    """A cell's paragraphs often have no full stops, and would run together as one sentence."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    closed = (f"{line}." if line[-1].isalnum() and below[0].isupper() else line for line, below in pairwise(lines))
    return " ".join([*closed, lines[-1]])
