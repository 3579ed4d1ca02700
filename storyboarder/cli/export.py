"""storyboarder export"""

from argparse import Namespace

from storyboarder.cli.console import say
from storyboarder.cli.outputs import with_paperwork, write_outputs
from storyboarder.cli.sound import add_audio
from storyboarder.export import exporter
from storyboarder.storage.media import panels_needing
from storyboarder.storage.opening import read_board

INCOMPLETE = 3  # The exit status when everything was written, but damage has left something out of it.
_WITH_SOUND = (".sbrd", ".mp4", ".otio", ".xml", ".html")


def run(arguments: Namespace) -> int:
    board, media, damage = read_board(arguments.board)
    if damage.notice:
        say(damage.notice)
    if damage.lost_media:
        from storyboarder.library.copies import replace_lost  # This loads the decoders, which a shot list does without.

        say(replace_lost(board, media, damage.lost_media))
    for target in arguments.outputs:
        exporter.check(target)
    board = add_audio(board, media, arguments.audio)
    board = with_paperwork(board, media, arguments)
    write_outputs(board, media, arguments.board.stem, arguments.outputs, arguments)

    has_pictures = any(not target.lower().endswith(".csv") for target in arguments.outputs)
    lost = media.missing(damage.lost_media)
    has_blanks = has_pictures and panels_needing(board, lost)
    has_sound = any(target.lower().endswith(_WITH_SOUND) for target in arguments.outputs)
    has_silences = has_sound and any(placed.clip.sound in lost for placed in board.placed_clips)
    return INCOMPLETE if damage.has_lost_panels or has_blanks or has_silences else 0
