"""Opens a board at its best: from its file, or with the help of its backup."""

from contextlib import suppress
from dataclasses import dataclass, replace
from operator import ne
from pathlib import Path

from storyboarder.board.model import Board
from storyboarder.errors import StoryboarderError
from storyboarder.storage import board_file, matching
from storyboarder.storage.backup import Backup, supersede
from storyboarder.storage.board_file import BoardFile, Damaged
from storyboarder.storage.database import BoardRow
from storyboarder.storage.locks import InUse, is_in_use
from storyboarder.storage.media import MediaStore, panels_needing
from storyboarder.storage.pages import Pager
from storyboarder.storage.rescue import Damage, compare_stills, last_good, rescue
from storyboarder.storage.saver import BoardSaver
from storyboarder.storage.wording import pictures_for, when

BACKUP_REPAIRED = "This board's backup was damaged and has been repaired. Some of its earlier versions may be lost."


@dataclass(frozen=True)
class Opened:
    """A board that is ready to edit, and what the user should be told about it."""

    board: Board
    saver: BoardSaver
    name: str
    notice: str = ""  # Why this is not simply the board in the file.
    is_rescued: bool = False  # It is in no sound file, so closing must ask.
    summary: str = ""  # What was understood of a story's file.
    lost_media: frozenset[str] = frozenset()  # As in `Damage`.
    damaged_file: Path | None = None  # The file that the board was rescued from.


def open_board(path: Path) -> Opened:
    """Open a board for editing. The file is not written until the board changes, and a damaged one never is."""
    try:
        file = BoardFile(path)
    except InUse:
        board, media, damage = read_board(path)
        notice = f"{path.name} is open in another window, so this is a copy. Save it under a new name to keep changes."
        notice = _joined(notice, damage.notice)
        return Opened(board, BoardSaver(board, media), f"{path.stem} copy", notice, lost_media=damage.lost_media)
    try:
        return _open_sound(file)
    except Damaged:
        file.close()
    except BaseException:
        file.close()
        raise
    rescued = rescue(path)
    backup = _taken_over(rescued.backup)
    return Opened(
        rescued.board,
        BoardSaver(rescued.board, rescued.media, None, backup),
        f"{path.stem} recovered",
        _joined(rescued.damage.notice, _repair_notice(backup)),
        is_rescued=True,
        lost_media=rescued.damage.lost_media,
        damaged_file=path,
    )


def read_board(path: Path) -> tuple[Board, MediaStore, Damage]:
    """Read a board, mended if need be. Nothing is written."""
    media = MediaStore()
    try:
        board, row = board_file.read(path, media)
        if not row.identity and (backup := matching.backup_of(path, row, board)):
            disputed = _check_stills(board, media, backup)
            return board, media, Damage(_joined(_doubt_about(path, row, backup), _dispute_notice(board, disputed)))
        return board, media, Damage()
    except Damaged:
        rescued = rescue(path)
        return rescued.board, rescued.media, rescued.damage


def recover(backup: Backup) -> Opened:
    """Open unsaved work. It goes back on its file if that is as it was left."""
    origin, media, pager = backup.origin, MediaStore(), Pager()
    if origin.path and not is_in_use(path := Path(origin.path)):
        row = board_file.row_at(path)
        if row and row.stamp == origin.stamp:
            with suppress(StoryboarderError):  # The backup does not need the file.
                return open_board(path)
    try:
        backup.lock()
    except InUse:
        raise StoryboarderError(f"“{origin.name}” has been recovered in another window; carry on there.") from None
    try:
        board, time = last_good(backup, media, pager)
        with suppress(StoryboarderError):  # The first autosave reports a backup that cannot be written.
            backup.take_over()
    except BaseException:
        backup.close()
        raise
    notice = f"The backup was damaged. This is its last good version, from {when(time)}." if backup.was_damaged else ""
    backup.was_damaged = False
    saver, lost = BoardSaver(board, media, None, backup, pager), media.missing(board.original_keys())
    return Opened(board, saver, origin.name, notice, is_rescued=True, lost_media=lost)


def _open_sound(file: BoardFile) -> Opened:
    media, pager = MediaStore(), Pager()
    saved = file.read(media, pager)
    backup, doubt, bad_in_backup = matching.backup_of(file.path, file.row, saved), "", set()
    if backup and not file.row.identity:
        bad_in_backup = _check_stills(saved, media, backup)
        doubt = _joined(_doubt_about(file.path, file.row, backup), _dispute_notice(saved, bad_in_backup))
    backup = _taken_over(backup)
    if backup and bad_in_backup:
        with suppress(StoryboarderError):
            backup.remove_media(bad_in_backup)
    supersede(file.path, file.identity)

    opened = Opened(saved, BoardSaver(saved, media, file, backup, pager), file.path.stem)
    if backup and backup.origin.is_unsaved:
        opened = _with_unsaved_work(opened, file, backup)
    opened.saver.mark("Opened")
    return replace(opened, notice=_joined(opened.notice, doubt, _repair_notice(backup)))


def _with_unsaved_work(opened: Opened, file: BoardFile, backup: Backup) -> Opened:
    if backup.origin.stamp != file.row.stamp:
        notice = f"{file.path.name} has changed since you last had it open. Your own version is in Earlier Versions."
        return replace(opened, notice=notice)
    changes, media = f"Your changes up to {when(backup.origin.time)} had not reached the file", opened.saver.media
    try:
        board = backup.read(media)
    except StoryboarderError:
        return replace(opened, notice=f"{changes}, and the backup has lost them. Look in Earlier Versions.")
    if board == opened.board:
        return opened
    lost = media.missing(board.original_keys() - opened.board.original_keys())
    return replace(opened, board=board, notice=f"{changes}. They are back.", lost_media=lost)


def _check_stills(board: Board, media: MediaStore, backup: Backup) -> set[str]:
    """For a file without checksums. Returns the keys of the pictures that are damaged in the backup instead."""
    bad_in_file, bad_in_backup = compare_stills(media, board.media_keys(), backup)
    if bad_in_file:
        raise Damaged("A picture differs from the backup's copy.")
    return bad_in_backup


def _dispute_notice(board: Board, keys: set[str]) -> str:
    if not keys:
        return ""
    pictures = pictures_for(panels_needing(board, keys))
    return f"The file and its backup differ in {pictures}. The file's looks the better and is used; check it."


def _doubt_about(path: Path, row: BoardRow, backup: Backup) -> str:
    """Without a checksum, one character that differs from the backup may be damage or an edit made elsewhere."""
    if row.stamp != backup.origin.stamp:
        with suppress(StoryboarderError), backup.reading() as reader:
            kept = backup.origin.document.encode() or reader.board_row().document
            if len(kept) == len(row.document) and sum(map(ne, kept, row.document)) == 1:
                return (
                    f"{path.name} differs from its backup in one character of its title, headings or settings, "
                    "which may be damage. Earlier Versions has the backup's."
                )
    return ""


def _taken_over(backup: Backup | None) -> Backup | None:
    """None if another window has the backup. A new one is then started."""
    if backup is None:
        return None
    try:
        backup.lock()
    except InUse:
        return None
    with suppress(StoryboarderError):  # The first autosave reports a backup that cannot be written.
        backup.take_over()
    return backup


def _repair_notice(backup: Backup | None) -> str:
    if not (backup and backup.was_damaged):
        return ""
    backup.was_damaged = False  # The user is told once.
    return BACKUP_REPAIRED


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
