"""storyboarder [FILE]"""

import gc
from argparse import Namespace

from storyboarder import system
from storyboarder.errors import StoryboarderError, reason


def run(arguments: Namespace) -> None:
    if arguments.file and not arguments.file.exists():
        raise StoryboarderError(f"There is no file or command {arguments.file}; see `storyboarder --help`.")
    if not system.has_display():
        raise StoryboarderError("There is no display to open a window on; `storyboarder draft` works without one.")
    gc.disable()  # Importing makes many objects and little garbage. `launch` turns it on again.
    try:
        from storyboarder.ui.application import launch
    except ImportError as error:
        gc.enable()
        raise system.qt_failure(window=True, detail=reason(error)) from error
    launch(arguments.file)
