"""storyboarder export"""

from argparse import Namespace

from storyboarder import export
from storyboarder.board.opening import read_board
from storyboarder.cli.console import say
from storyboarder.cli.outputs import deliver


def run(arguments: Namespace) -> None:
    board, stills, warning = read_board(arguments.board)
    if warning:
        say(warning)
    for target in arguments.outputs:
        export.check(target)
    deliver(board, stills, arguments.board.stem, arguments.outputs, arguments)
