"""Who gets which voice, and what is spoken when."""

from dataclasses import replace

import numpy as np
import pytest

from storyboarder.audio import stored
from storyboarder.audio.casting import cast_voices
from storyboarder.audio.pronunciation import as_said
from storyboarder.audio.samples import RATE
from storyboarder.audio.scratch_read import NOTHING_TO_READ, read_aloud
from storyboarder.audio.speaking import speak
from storyboarder.board import edits, sound_edits, sound_scratch, story_edits
from storyboarder.board.character import Character
from storyboarder.board.model import Board
from storyboarder.board.sound import Sound
from storyboarder.board.voice import KINDS, Line, Voice
from storyboarder.errors import StoryboarderError
from storyboarder.inference import voice_files
from storyboarder.progress import silent
from storyboarder.stage.appearance import Appearance
from storyboarder.storage.media import MediaStore

SCRIPT = "INT. HALL - DAY\n\nANNA\n(softly)\nCome in, and shut the door behind you.\n\nPETER\nNo.\n"


def script(*cues, action=""):
    speeches = "".join(f"{cue}\nLine {number}.\n\n" for number, cue in enumerate(cues))
    return story_edits.set_text(Board(), f"INT. HALL - DAY\n\n{action}\n\n{speeches}")


def cast(board, can_use=lambda voice: True):
    return cast_voices(board, can_use)


def placed(board, casting):
    """As if each line took a second to say."""
    lines = sound_scratch.lines(board, casting).values()
    return sound_scratch.place_lines(board, casting, {line.key: 1 for own in lines for line in own})


def pitch_of(samples):
    """The median of the voiced stretches' fundamentals, in hertz."""
    found = []
    for start in range(0, len(samples) - 2400, 1200):
        window = samples[start : start + 2400, 0]
        likeness = np.fft.irfft(np.abs(np.fft.rfft(window, 4800)) ** 2)[:700]
        if likeness[100:].max() > 0.5 * likeness[0] > 0.5:
            found.append(RATE / (100 + likeness[100:].argmax()))
    return np.median(found)


def test_voices_suit_sex_and_age():
    kinds = {
        "ROSE": "Old woman",
        "TIMMY": "Child",
        "WALT": "Man",
        "MAYA": "Woman",
        "OLD MAN (O.S.)": "Old man",
        "FEMALE ANNOUNCER (V.O.)": "Woman",
        "GIRL'S VOICE": "Child",
    }
    casting = cast(script(*kinds, action="ROSE (80s) bakes. TIMMY (7) licks a spoon. WALT (45) and MAYA read."))
    for cue, kind in kinds.items():
        assert casting[cue.partition(" (")[0].lower()] in KINDS[kind], cue


def test_the_users_casting_outranks_the_name():
    dressed = Character("c1", ("Walt", "Dad"), "Walt", Appearance("woman", "elder"))
    casting = cast(replace(script("WALT", "DAD"), cast=(dressed,)))
    assert casting == {"walt": KINDS["Old woman"][0]}


def test_a_large_cast_shares_voices_only_across_scenes():
    scenes = [[f"MAN {scene}{number}" for number in range(5)] for scene in range(1, 5)]
    text = "".join(f"INT. ROOM {n} - DAY\n\n" + "".join(f"{cue}\nHi.\n\n" for cue in s) for n, s in enumerate(scenes))
    casting = cast(story_edits.set_text(Board(), text))
    assert [len({casting[cue.lower()] for cue in scene}) for scene in scenes] == [5] * 4
    assert set(casting.values()) == set(KINDS["Man"])


def test_voices_are_kept_when_speakers_are_added_or_renamed():
    board = script("PETER", "JOHN", "JOHN")
    board = placed(board, first := cast(board))
    board = story_edits.set_text(board, board.story.text.replace("PETER", "DAVID") + "MARK\nOne.\n\nMARK\nTwo.\n" * 2)
    second = cast(board)
    assert (second["john"], second["david"], len(set(second.values()))) == (first["john"], first["peter"], 3)


def test_another_reader_stands_in_for_one_that_cannot_be_had():
    casting = cast(script("PETER", "JOHN"), lambda voice: voice.reader == "john")
    assert list(casting.values()) == [Voice("john"), Voice("john", 2)]


def test_a_recording_or_a_removal_silences_a_line_for_good():
    board = script("ANNA", "PETER")
    board = placed(board, casting := cast(board))
    board = sound_edits.remove(board, [board.clips[1].id])
    board = placed(sound_edits.add(board, Sound("take", "Take", 2), "dialogue", holds_beat=True), casting)
    assert ([clip.name for clip, _ in board.placed_clips], sound_scratch.out_of_date(board)) == (["Take"], [])


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Only $4.50, or £1, not $2.5 million.", "Only 4 dollars 50, or 1 pound, not 2.5 million dollars."),
        ("Up at 5:00 AM, home by 9:00.", "Up at 5 AM, home by 9 o'clock."),
        ("Wait...no -- Dr. Lee, in 1999…", "Wait, no, Dr Lee, in 19 99"),
        ("HELP US NOW!", "help us now!"),
    ],
)
def test_a_line_is_said_as_an_actor_would(written, said):
    assert as_said(written) == said


def test_only_a_changed_line_is_spoken_again(voices):
    board, notices = read_aloud(story_edits.set_text(Board(), SCRIPT), media := MediaStore(), silent)
    anna, peter = board.clips
    assert (notices, anna.line.text) == ([], "Come in, and shut the door behind you.")
    assert board.entries[0].duration == pytest.approx(anna.length + 0.55, abs=0.051)
    assert (1.5 < anna.length < 4, peter.length < 1) == (True, True)

    changed = story_edits.set_text(board, SCRIPT.replace("No.", "No, I would much rather stay out here."))
    assert sound_scratch.out_of_date(changed) == ["2"]
    changed, _ = read_aloud(changed, media, (reports := []).append)
    assert (changed.clips[0], [report.total for report in reports]) == (anna, [1])
    assert changed.entries[1].duration > board.entries[1].duration + 0.5
    pitches = [pitch_of(np.concatenate(list(stored.read(media, clip.sound)))) for clip in changed.clips]
    assert pitches[0] > 170 > 140 > pitches[1]

    short = edits.change(changed, [changed.panels[0].id], duration=1)
    assert "runs past the duration that is set for panel 1" in read_aloud(short, media, silent)[1][0]


def test_a_voice_is_steady_and_its_pitch_is_as_asked(voices):
    def said(pitch):
        return np.concatenate(list(speak(Line("", "We roam all over the morning.", Voice("john", pitch)), silent)))

    assert np.array_equal(plain := said(0), said(0))
    assert 12 * np.log2(pitch_of(said(3.5)) / pitch_of(plain)) == pytest.approx(3.5, abs=1.2)


def test_what_cannot_be_read_is_said():
    assert read_aloud(story_edits.set_text(Board(), "A dog runs."), MediaStore(), silent)[1] == [NOTHING_TO_READ]
    russian = story_edits.set_text(Board(), "INT. HALL - DAY\n\nIVAN\nПривет!\n")
    assert "speech of panel 1 is left out" in read_aloud(russian, MediaStore(), silent)[1][0]


def test_a_voice_that_arrives_damaged_is_refused(bare_home, hub):
    hub.files = {f"en_US-{reader}-medium.onnx": b"not a model" for reader in voice_files.READERS}
    with pytest.raises(StoryboarderError, match=r"Cannot download a voice \(the file arrived damaged\)"):
        read_aloud(script("PETER"), MediaStore(), silent)
    assert voice_files.downloaded() == []
