"""Sound in the window. miniaudio's null device stands in for the hardware: it keeps real time, and hears silence."""

import miniaudio
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl

from sounds import stored_sound, tone, write_audio
from storyboarder.audio import devices
from storyboarder.board import sound_edits, sound_scratch
from storyboarder.board.sound import Sound
from storyboarder.storage import board_file

SCRIPT = "INT. HALL - DAY\n\nA door opens.\n\nANNA\nCome in, and shut the door.\n\nPETER\nNo.\n"


@pytest.fixture
def director(user):
    user.window.editor.setPlainText(SCRIPT)
    user.window.document.select(0)
    user.window.strip.setFocus()
    return user


@pytest.fixture
def null_device(monkeypatch):
    monkeypatch.setattr(devices, "BACKENDS", [miniaudio.Backend.NULL])


@pytest.fixture
def no_device(monkeypatch):
    monkeypatch.setattr(devices, "BACKENDS", [miniaudio.Backend.WEBAUDIO])


def drop(user, index, path):
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
    user.drop(data, user.card(index).frame.center())


def add_music(user):
    document = user.window.document
    document.edit("Music", sound_edits.add(user.board, stored_sound(document.media, "Piano", tone(9)), "music"))


def is_tab_shown(user):
    sidebar = user.window.workspace.sidebar
    return sidebar.isTabVisible(sidebar.indexOf(user.window.sound_pane))


def test_a_dropped_sound_is_placed_edited_saved_and_undone(director, tmp_path):
    pane, before = director.window.sound_pane, director.board
    assert not is_tab_shown(director)
    drop(director, 1, write_audio(tmp_path / "Knock.wav", tone(2), "pcm_s16le"))
    assert (pane.isVisible(), director.banner_text) == (True, "“Knock” is on the dialogue track.")
    director.click_banner("Make It Effects")
    for field, value in {"trim": 0.5, "fade_out": 0.4, "gain": -6}.items():
        pane.numbers[field].setValue(value)
    (clip,) = director.board.clips
    assert (clip.track, clip.beat, clip.trim, clip.length) == ("effects", before.panels[1].beat, 0.5, 1.5)
    assert (clip.fade_out, clip.gain, director.board.starts) == (0.4, -6, before.starts)
    pane.list.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert director.board.placed_clips == ()

    board_file.save_as(director.board, director.window.document.media, tmp_path / "film.sbrd")
    saved, media = board_file.load(tmp_path / "film.sbrd")
    assert (saved.clips, clip.sound in media) == (director.board.clips, True)
    for _ in range(6):
        director.press("Ctrl+Z")
    assert (director.board, is_tab_shown(director)) == (before, False)


def test_a_sound_dropped_on_the_timeline_lands_under_the_pointer(director, tmp_path):
    director.choose("View", "Timeline")
    view = director.window.timeline.view
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(write_audio(tmp_path / "Sting.flac", tone(1), "flac"))])
    director.drop(data, QPointF(view.shown.x_of(3), view.shown.lanes["music"].center().y()), view.viewport())
    ((clip, start),) = director.board.placed_clips
    assert (clip.track, start) == ("music", pytest.approx(3, abs=0.05))


def test_a_damaged_sound_is_refused_by_name(director, tmp_path):
    before = director.board
    (tmp_path / "Theme.mp3").write_bytes(bytes(3000))
    drop(director, 0, tmp_path / "Theme.mp3")
    assert ("Theme.mp3 is damaged" in director.banner_text, director.board) == (True, before)


def test_a_lost_sound_is_named_in_the_pane_and_in_playback(director, null_device):
    director.window.document.edit("Music", sound_edits.add(director.board, Sound("sound-gone", "Piano", 9), "music"))
    assert director.window.sound_pane.list.item(0).text() == "Lost: Piano"
    director.press("Space")
    director.wait(lambda: "no good copy of the sound “Piano”" in director.banner_text)


def test_the_picture_keeps_the_devices_time(director, null_device, monkeypatch):
    add_music(director)
    player, document, opened = director.window.player, director.window.document, []
    open_speakers = devices.open_speakers
    monkeypatch.setattr(devices, "open_speakers", lambda: opened.append(open_speakers()) or opened[-1])
    player.seek(director.board.starts[1] - 0.2)
    director.press("Space")
    director.wait(lambda: document.index == 1 and player.seconds > 0.1)
    before = player.seconds
    document.edit("Level", sound_edits.level(director.board, director.board.clips[0].id, -3))
    assert player.seconds == before
    director.wait(lambda: len(opened) == 2 and player.seconds > before + 0.1)

    opened[1].stop()  # As if it had been unplugged: the picture waits for it.
    director.qtbot.wait(300)
    stopped = player.seconds
    director.qtbot.wait(100)
    assert (player.seconds, player.is_playing, "sound" in director.banner_text) == (stopped, True, False)
    monkeypatch.setattr("storyboarder.audio.playback._STALLED", 0)
    director.wait(lambda: player.seconds > stopped + 0.1)
    assert "The sound device has stopped" in director.banner_text


def test_with_no_device_playback_is_silent_and_says_so(director, no_device):
    add_music(director)
    director.press("Space")
    director.wait(lambda: director.window.player.seconds > 0.2)
    assert "no sound device, so playback is silent" in director.banner_text
    director.choose("Sound", "Record…")
    assert "no microphone" in director.banner_text


@pytest.mark.parametrize("is_heard", [True, False])
def test_a_take_becomes_its_beats_line_unless_it_is_silent(director, null_device, is_heard):
    def perform(dialog):
        recorder = dialog._recorder
        recorder._microphone.stop()
        next(microphone := recorder._callback())
        dialog.buttons.primary.click()
        for seconds, level in ((1, 0), (3, 0.05 * is_heard), (1, 0)):
            microphone.send(tone(seconds, level=level)[:, 0])
        dialog.buttons.primary.click()

    director.window.document.select(2)
    director.answer(perform)
    director.choose("Sound", "Record…")
    director.wait_for_files()
    if is_heard:
        (clip,) = director.board.clips
        assert (clip.track, clip.gain, clip.trim) == ("dialogue", 11, pytest.approx(0.875, abs=0.01))
        assert director.board.entries[2].duration == 3.8
    else:
        assert ("heard nothing" in director.banner_text, director.board.clips) == (True, ())


def test_the_scratch_read_follows_the_script(director, voices):
    reader, editor, before = director.window.scratch_reader, director.window.editor, director.board

    def wait_for_lines():
        director.wait(lambda: director.board.clips and not reader.progress)
        director.wait(lambda: not sound_scratch.out_of_date(director.board))
        return director.board.clips

    director.choose("Sound", "Scratch Read")
    assert director.window.sound_pane.banner.isVisible()
    anna, peter = wait_for_lines()
    assert director.board.entries[2].duration < before.entries[2].duration

    editor.setPlainText(SCRIPT.replace("No.", "No, thank you, not today."))
    same, longer = wait_for_lines()
    assert (same, longer.line.voice, longer.length > peter.length + 0.5) == (anna, peter.line.voice, True)
    director.press("Ctrl+Z")
    assert director.board.clips == (anna, peter)

    director.window.document.select(2)
    director.pick(director.window.sound_pane.voice, "Old man 1")
    assert wait_for_lines()[1].sound != peter.sound
    director.choose("Sound", "Scratch Read")
    assert (director.board.clips, director.board.starts) == ((), before.starts)


def test_a_voice_that_cannot_be_downloaded_can_be_tried_again(director, bare_home, hub):
    director.choose("Sound", "Scratch Read")
    director.wait(lambda: "Cannot download a voice" in director.banner_text)
    assert (director.window.scratch_reader.is_on, is_tab_shown(director)) == (False, False)
    asked = len(hub.starts)
    director.click_banner("Try Again")
    director.wait(lambda: len(hub.starts) > asked)
