import pytest

from storyboarder.analysis.heading_places import heading_location


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("INT. TENT", "tent interior"),
        ("EXT. TENT", "campsite"),
        ("INT. POOL", "indoor pool"),
        ("EXT. BAR", "street"),
        ("EXT. SALOON", "western street"),
        ("INT. BANK", "banking hall"),
        ("EXT. RIVER BANK", "river"),
        ("INT. SCHOOL BUS - MOVING", "bus interior"),
        ("INT. DINING CAR", "train carriage"),
        ("EXT. SAILBOAT", "ship deck"),
        ("INT. ANN'S HOUSE - HALLWAY", "hallway"),
        ("INT. HOSPITAL - HALLWAY", "corridor"),
        ("EXT. PRISON - YARD", "prison yard"),
        ("INT. MEN'S ROOM", "bathroom"),
        ("INT. NURSES' STATION", "corridor"),
        ("INT. TOM'S ROOM", "bedroom"),
        ("INT. ROOM 12", "hotel room"),
        ("INT. TOM HILL'S PLACE", "living room"),
        ("INT. ANN'S OFFICE", "study"),
        ("INT. DR. BELL'S OFFICE", "consulting room"),
        ("INT. CRUISE LINER - CABIN", "hotel room"),
        ("INT. SHIP - GALLEY", "kitchen"),
        ("INT. CRYPT CHAMBER", "cave"),
        ("INT. UNION HALL", "assembly hall"),
        ("INT. FRONT HALL", "hallway"),
        ("INT. KITE SHOP", "gift shop"),
        ("INT. CORNER SHOP", "shop"),
        ("EXT. HIGH SCHOOL - TRACK", "stadium"),
        ("EXT. SOCCER GAME", "playing field"),
        ("INT. COFFEE EXCHANGE", "room"),
    ],
)
def test_a_heading_is_read_as_a_whole(heading, name):
    assert heading_location(f"{heading} - DAY", None) == name
