"""The credits that a board's pages show."""

import datetime

from storyboarder.board.model import Board
from storyboarder.board.paperwork import MAX_CREDIT
from storyboarder.board.revisions import Standing
from storyboarder.story.credits import Credits, read_credits


def shown_credits(board: Board, standing: Standing) -> Credits:
    """What the user typed, and for the rest `default_credits`."""
    defaults = default_credits(board, standing)._asdict()
    return Credits(**{name: getattr(board.paperwork, name) or default for name, default in defaults.items()})


def default_credits(board: Board, standing: Standing) -> Credits:
    """They are the title page's, except that once a revision has been issued, the version and the date follow it."""
    credits = Credits(*(value[:MAX_CREDIT] for value in read_credits(board.story)))
    if standing.issued:
        return credits._replace(version=standing.issued.name, date=standing.issued.date)
    if board.revisions:
        return credits._replace(version=f"{board.revisions[-1].name}, revised", date=today())
    return credits


def today() -> str:
    day = datetime.date.today()
    return f"{day.day} {day:%B %Y}"
