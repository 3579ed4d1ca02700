"""Gets a board out of a damaged file: from the rows that are sound, from its backup, or from both."""

import json
from collections.abc import Callable, Sequence, Set
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from storyboarder.board.model import Board
from storyboarder.errors import StoryboarderError
from storyboarder.progress import counted
from storyboarder.storage import board_file, matching
from storyboarder.storage.backup import Backup
from storyboarder.storage.board_file import Damaged
from storyboarder.storage.database import FAULTS, BoardRow
from storyboarder.storage.document import Parser, board_from
from storyboarder.storage.media import MediaStore, graphic_names, panels_needing, sound_names
from storyboarder.storage.pages import Pager, assemble
from storyboarder.storage.reader import board_in, reading
from storyboarder.storage.wording import graphics, panels, pictures_for, sounds, when


@dataclass(frozen=True)
class Damage:
    """What was wrong with a stored board, and what has been done about it. By default, nothing was."""

    notice: str = ""
    lost_media: frozenset[str] = frozenset()  # The keys of those that only their originals can now replace.
    has_lost_panels: bool = False  # Some words or direction are gone, as the notice says.


@dataclass(frozen=True)
class Rescued:
    """The best that can be made of a damaged file."""

    board: Board
    media: MediaStore
    backup: Backup | None
    damage: Damage


def rescue(path: Path) -> Rescued:
    """Nothing is written. Raises `Damaged` if there is no board to be had."""
    row, headline = board_file.row_at(path), f"{path.name} is damaged or was cut short."
    with board_file.explaining_faults(path):
        match = matching.backup_of_damaged(path, row)
    backup = match.backup if match else None
    spares = [backup] if backup else []
    spares += matching.backups_of_copies(row) if row else []

    salvaged = None
    with suppress(Damaged), board_file.explaining_faults(path):
        salvaged = _salvage(path, spares, headline, backup)
    has_later_work = backup and row and backup.origin.is_unsaved and backup.origin.stamp == row.stamp
    if match and (salvaged is None or salvaged.damage.has_lost_panels or has_later_work):
        with suppress(StoryboarderError):
            board, time = last_good(match.backup, media := MediaStore())
            if match.is_certain:
                notice = f"{headline} This is its last good version, from {when(time)}."
            else:
                notice = (
                    f"{headline} Too little is left to tell which board it held. This is the last one saved here "
                    f"under that name, from {when(time)}; check that it is the one you want."
                )
            return Rescued(board, media, backup, Damage(notice, media.missing(board.original_keys())))
    if salvaged is None:
        raise Damaged(f"{path} is damaged or is not a board; open another copy of it.")
    return salvaged


def last_good(backup: Backup, media: MediaStore, pager: Pager | None = None) -> tuple[Board, float]:
    """The newest state of a backup that is sound, and its time."""
    with suppress(StoryboarderError):
        return backup.read(media, pager=pager), backup.origin.time
    with suppress(StoryboarderError):
        for version in backup.versions():
            with suppress(StoryboarderError):
                return backup.read(media, version), version.time
    raise StoryboarderError(f"The backup of “{backup.origin.name}” is damaged; open the board's own file.")


def compare_stills(media: MediaStore, keys: Set[str], backup: Backup) -> tuple[set[str], set[str]]:
    """For a file without checksums: where its picture and the backup's differ, one of them is damaged.

    Returns the keys taken to be damaged in the file, and then those in the backup.
    """
    from storyboarder.storage import stills  # This loads Pillow and NumPy, which only old formats need.

    bad_in_file: set[str] = set()
    bad_in_backup: set[str] = set()
    with suppress(StoryboarderError), backup.reading() as reader:
        for spare in reader.media(keys):
            if (own := media.get(spare.key)) and own != spare.data:
                # A copy with a checksum has not changed since it was made, so it is doubted only on clear evidence.
                margin = 1.1 if reader.has_checksums else 1.0
                if stills.blockiness(spare.data) > margin * stills.blockiness(own):
                    bad_in_backup.add(spare.key)
                else:
                    bad_in_file.add(spare.key)
    return bad_in_file, bad_in_backup


def _salvage(path: Path, spares: Sequence[Backup], headline: str, backup: Backup | None) -> Rescued:
    """The save that the file holds. Pages and media are named by their content, so any sound copy will do."""
    media, sentences = MediaStore(), [headline]
    with reading(path, salvaging=True) as own, ExitStack() as stack:
        others = []
        for spare in spares:
            with suppress(OSError, *FAULTS):
                others.append(stack.enter_context(reading(spare.file, salvaging=True)))
        own.refuse_newer()
        row, borrowed = own.board_row(), []

        def page(key: str) -> bytes | None:
            if packed := own.page(key):
                return packed
            borrowed.append(key)
            return next(filter(None, (other.page(key) for other in others)), None)

        board, losses = _board_around_lost_pages(row, page)
        needed = board.media_keys()
        for item in own.media(needed):
            media.put(item)
        is_media_whole = media.count == row.media_count  # Then any that are missing were never copied.
        bad = set() if is_media_whole else set(media.missing(needed))
        if backup and not own.has_checksums:
            bad |= compare_stills(media, needed, backup)[0]
        restored: set[str] = set()
        for other in others:
            for item in other.media(bad - restored):
                media.put(item)
                restored.add(item.key)

    if losses:
        sentences += losses
    elif borrowed:
        sentences.append("Its story and panels have been made whole from the backup.")
    else:
        sentences.append("Its story and panels are whole." if bad else "Nothing in it is lost.")
    if pictures := restored - board.sound_keys() - board.graphic_keys():
        sentences.append(f"Storyboarder has restored {pictures_for(panels_needing(board, pictures))} from the backup.")
    if names := sound_names(board, restored):
        sentences.append(f"Storyboarder has restored {sounds(names)} from the backup.")
    if names := graphic_names(board, restored):
        sentences.append(f"Storyboarder has restored {graphics(names)} from the backup.")
    lost, originals = media.missing(bad), board.original_keys()
    if sketches := panels_needing(board, lost - originals):
        sentences.append(f"Storyboarder will draw {pictures_for(sketches)} again.")
    return Rescued(board, media, backup, Damage(" ".join(sentences), lost & originals, bool(losses)))


def _board_around_lost_pages(row: BoardRow, page: Callable[[str], bytes | None]) -> tuple[Board, list[str]]:
    """The board, and a sentence for each kind of loss. A beat whose panels are lost gets a blank one."""
    if row.format == 1:
        return board_in(row.document, row.format, lambda key: b""), []
    contents = Parser()(row.document)
    passages, panel_pages, parked_pages = contents["story"]["passages"], contents["panels"], contents["parked"]
    pages = {key: packed for key in {*passages, *panel_pages, *parked_pages} if (packed := page(key))}
    contents["story"]["passages"] = [key for key in passages if key in pages]
    contents["panels"] = [key for key in panel_pages if key in pages]
    contents["parked"] = [key for key in parked_pages if key in pages]
    if all(key in pages for key in (*passages, *panel_pages, *parked_pages)):
        return board_in(row.document, row.format, pages.__getitem__), []
    if not contents["story"]["passages"]:
        raise ValueError("all of its story is lost")

    document = assemble(json.dumps(contents).encode(), pages.__getitem__)[0]
    beats = [beat["id"] for beat in document["story"]["beats"]]
    by_beat: dict[str, list[object]] = {}
    for panel in document["panels"]:
        by_beat.setdefault(panel["beat"], []).append(panel)
    known, survivors = set(beats), [panel["beat"] for panel in document["panels"]]
    document["panels"] = [panel for beat in beats for panel in by_beat.get(beat, [{"id": beat, "beat": beat}])]
    board = board_from(document, row.format)

    losses = []
    if len(contents["story"]["passages"]) < len(passages):
        gone = [index for index, beat in enumerate(survivors) if beat not in known]
        place = f", from panel {gone[0] + 1} on" if gone else ""
        losses.append(f"Part of the story is lost{place}, and {counted(len(gone), 'panel')} with it.")
    if blank := [entry.number for entry in board.entries if entry.beat.id not in by_beat]:
        losses.append(f"The frames, notes and direction of {panels(blank)} are lost.")
    elif len(contents["panels"]) < len(panel_pages):
        losses.append("Some extra shots of a beat may be lost.")
    if len(contents["parked"]) < len(parked_pages):
        losses.append("Any work that was kept from cut panels is lost.")
    return board, losses
