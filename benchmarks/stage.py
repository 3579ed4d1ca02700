"""Times the 3-D stage's renderer, for three people in the diner. docs/speed.md has the figures and the method.

python benchmarks/stage.py [--pictures FOLDER]
"""

import argparse
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from processes import cpu_seconds

from storyboarder.cartoon import sketch, wardrobe
from storyboarder.cartoon.painter.scene import render_sketch
from storyboarder.painting import fonts
from storyboarder.render.stage.messages import RenderRequest
from storyboarder.render.stage.painter import StagePainter
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Y, as_point, facing, vector
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.staging import Actor, Blocking, Staging, Support

FRAMES = 12
CAST = (
    Appearance(skin="#8a5a3c", hair="bob", outfit="coat"),
    Appearance("man", "elder", hair="swept", hair_colour="#cfcfd4", top="#3d62a8", moustache=True),
    Appearance("man", hair="short", outfit="hoodie", top="#c23a34"),
)


def diner() -> Blocking:
    """The three sit in the seats nearest to the table that is nearest to the middle."""
    marks = build_set("diner").whole.marks
    booths = [mark for mark in marks if mark.kind == "seat" and mark.piece == "booth"]
    tables = [
        mark
        for mark in marks
        if mark.kind == "table" and any(math.dist(mark.position, seat.position) < 1 for seat in booths)
    ]
    table = min(tables, key=lambda mark: math.hypot(*mark.position))
    seats = sorted(booths, key=lambda mark: math.dist(mark.position, table.position))
    actors = tuple(
        Actor(
            str(index),
            appearance,
            (seat.position[0], seat.floor, seat.position[2]),
            seat.yaw,
            "sit",
            support=Support("seat", seat.piece, seat.position[1] - seat.floor, seat.table),
        )
        for index, (appearance, seat) in enumerate(zip(CAST, seats, strict=False))
    )
    return Blocking("diner", "night", "rain", actors)


def master(blocking: Blocking, step: int) -> Camera:
    """It holds all three, from the open side of the table. Each step is two degrees further round."""
    aim = vector([actor.position for actor in blocking.actors]).mean(axis=0) + Y
    sides = [blocking.actors[0].yaw + turn for turn in (90, -90)]
    side = min(sides, key=lambda yaw: math.hypot(*(aim + facing(yaw))))
    return Camera(as_point(aim + 2.9 * facing(side + 2 * step - FRAMES) + 0.3 * Y), as_point(aim), 31)


def close_up(blocking: Blocking, step: int) -> Camera:
    actor = blocking.actors[0]
    face = actor.position + 1.2 * Y
    return Camera(as_point(face + 1.1 * facing(actor.yaw + 2 * step - FRAMES)), as_point(face), 65, f_stop=2.8)


def with_moved(blocking: Blocking, people: int, step: int) -> Blocking:
    """The first few people are some millimetres from where they were, so they must be posed and built again."""
    shift = vector((0.001 * (step + 1), 0, 0))
    moved = [replace(actor, position=as_point(actor.position + shift)) for actor in blocking.actors[:people]]
    return replace(blocking, actors=(*moved, *blocking.actors[people:]))


def cartoon_sketch() -> sketch.Sketch:
    fonts.family()  # The cartoon needs a Qt application.
    figures = (
        sketch.Figure(name, wardrobe.dress(name, "man", "adult"), "sit", x=x) for x, name in enumerate("abc", -1)
    )
    return sketch.Sketch("cafe", actors=tuple(figures))


def report(name: str, work: Sequence[Callable[[], object]]) -> None:
    cpu, wall = cpu_seconds(), time.perf_counter()
    for call in work:
        call()
    cpu, wall = (cpu_seconds() - cpu) / len(work), (time.perf_counter() - wall) / len(work)
    print(f"{name:<46}{cpu * 1000:6.0f} CPU ms {wall * 1000:6.0f} ms by the clock", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a folder in which to save a frame of each row")
    pictures = parser.parse_args().pictures
    painter, blocking = StagePainter(), diner()

    masters = [Staging(blocking, master(blocking, step)) for step in range(FRAMES + 1)]
    close_ups = [Staging(blocking, close_up(blocking, step)) for step in range(FRAMES + 1)]
    steps = count()  # No blocking is used twice, or its poses might be remembered.

    def restaged(moved: int) -> list[Staging]:
        return [replace(masters[0], blocking=with_moved(blocking, moved, next(steps))) for _ in masters]

    def time_frames(name: str, stagings: list[Staging], like: RenderRequest) -> None:
        first, *rest = (partial(painter.render, replace(like, staging=staging)) for staging in stagings)
        frame = first()  # It compiles any shader that this row is the first to need.
        name = f"{like.width}x{like.height}, {name}"
        if pictures:
            frame.save(pictures / f"{name}.png")
        report(name, rest)

    report("Starting OpenGL", [painter.driver])
    report("The first frame, 320x180", [partial(painter.render, RenderRequest(masters[0], 320, 180))])
    for width, height in ((320, 180), (1280, 720)):
        cartoon = partial(render_sketch, cartoon_sketch(), width, height)
        assert cartoon() is not None
        report(f"{width}x{height}, the cartoon (baseline)", [cartoon] * FRAMES)
        final = RenderRequest(masters[0], width, height)
        time_frames("master", masters, final)
        time_frames("master, grey", masters, replace(final, look="grey"))
        time_frames("close-up", close_ups, final)
        time_frames("master, all three posed anew", restaged(3), final)
    draft = RenderRequest(masters[0], 800, 450, quality="draft")
    time_frames("draft, dragging the camera", masters, draft)
    time_frames("draft, dragging a person", restaged(1), draft)
    print(painter.driver())
    painter.close()


if __name__ == "__main__":
    main()
