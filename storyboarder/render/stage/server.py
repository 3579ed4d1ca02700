"""The rendering process. It answers the painter's requests, one at a time, and keeps what it has built."""

import traceback
from itertools import count

from storyboarder import heap
from storyboarder.child_process import Parent
from storyboarder.errors import StageUnavailable, StoryboarderError, reason
from storyboarder.render.stage.context import open_context, unavailable
from storyboarder.render.stage.messages import RenderRequest
from storyboarder.system import give_way_to_the_window

_FRAMES_BETWEEN_TRIMS = 32


def _serve() -> None:
    give_way_to_the_window()
    painter = Parent()
    try:
        driver = open_context()
    except Exception as error:
        painter.send(error if isinstance(error, StageUnavailable) else unavailable(reason(error)))
        return
    painter.send(driver)
    # OpenGL may be imported only once it is set up, and whoever asked only about the driver need not wait for the rest.
    from storyboarder.render.stage.renderer import Renderer

    renderer = Renderer()
    for frame in count(1):
        request: RenderRequest = painter.receive()
        try:
            answer: bytes | StoryboarderError = renderer.render(request)
        except StoryboarderError as error:
            answer = error
        except Exception as error:
            if type(error).__module__.startswith("OpenGL"):
                raise  # The context may be lost, as after a sleep, so the painter must start another.
            answer = StoryboarderError(f"This shot cannot be drawn ({reason(error)}); change it, or redraft the panel.")
            answer.add_note(traceback.format_exc())
        painter.send(answer)
        if frame % _FRAMES_BETWEEN_TRIMS == 0:
            heap.trim()


if __name__ == "__main__":
    _serve()
