import pytest

from storyboarder.story.credits import Credits, read_credits
from storyboarder.story.parsing import parse
from storyboarder.story.supers import find_supers


@pytest.mark.parametrize(
    ("action", "found"),
    [
        ('Bag on a counter. SUPER: "Get there first." LOGO.', [("Get there first.", "super")]),
        ("SUPER: Paris, 1942", [("Paris, 1942", "super")]),
        ("SUPER: THREE YEARS LATER", [("THREE YEARS LATER", "super")]),
        ("SUPER: Get there first. LOGO.", [("Get there first.", "super")]),
        ("SUPER: Half price SFX: Ding", [("Half price", "super")]),
        ("BLACK. TITLE CARD: “Part One” “The Flood”", [("Part One\nThe Flood", "title")]),
        ("SUPER (lower left): 'Don't wait'", [("Don't wait", "super")]),
        ("She waves. (SUPER: Ann Lee, owner)", [("Ann Lee, owner", "super")]),
        ("SUPER: Save 20% LEGAL: Terms apply.", [("Save 20%", "super"), ("Terms apply.", "legal")]),
        ("She reads the title: War and Peace.", []),
        ("The badge says JOB TITLE: Nurse.", []),
        ("Super: he thinks, and leaves.", []),
        ("The SUPER knocks. SUPER:", []),
    ],
)
def test_supers_are_found_by_their_labels(action, found):
    assert find_supers(action) == found


@pytest.mark.parametrize(
    ("opening", "credits"),
    [
        (
            "Title: Tide\nClient: *Acme*\nDirector: Ann Lee\nDraft date: 3/5/2026\nVersion: 4",
            Credits("Acme", "", "Ann Lee", "4", "3/5/2026"),
        ),
        (
            "Title: Tide\nCredit:\n    Written and directed by\n    Ann Lee\n    Second Draft\n    Revised May 3, 2026",
            Credits(director="Ann Lee", version="Second Draft", date="May 3, 2026"),
        ),
        (
            "Title: Tide\n\n= CLIENT: Acme JOB #: 1 AGENCY: Low & Slow\n= Art Director: Bo\n= DATE: 3 May LENGTH: :30",
            Credits("Acme", "Low & Slow", date="3 May"),
        ),
        ("Title: Tide\nCredit:\n    Based on events of 6 June 1944\nShoot date: 1 May 2026", Credits()),
    ],
)
def test_credits_are_read_from_above_the_first_beat(opening, credits):
    assert read_credits(parse(f"{opening}\n\nINT. HALL - DAY\n\nClient: a tall man.")) == credits
