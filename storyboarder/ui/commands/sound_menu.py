"""The Sound menu: the scratch read, recording, and importing."""

from storyboarder.board.sound import Track
from storyboarder.ui.commands.context import Context, has_panels
from storyboarder.ui.commands.model import Command, Menu, Separator


def _record(context: Context) -> None:
    context.player.pause()
    context.sound_placer.record()


def _import(text: str, track: Track) -> Command:
    return Command(text, lambda c: c.sound_placer.ask_file(track))


MENU = Menu(
    "&Sound",
    [
        Command("&Scratch Read", lambda c: c.scratch_reader.toggle(), checked=lambda c: c.scratch_reader.is_on),
        Command("&Record…", _record, "Ctrl+Shift+M"),
        Separator(),
        _import("Import &Dialogue…", "dialogue"),
        _import("Import an &Effect…", "effects"),
        _import("Import &Music…", "music"),
    ],
    when=has_panels,
)
