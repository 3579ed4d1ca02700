import pytest

from readings import analyse, beats, parts, pieces
from storyboarder.analysis.story_analyser import StoryAnalyser


@pytest.fixture
def analyser(pipeline):
    return StoryAnalyser(pipeline)


def cast_of(analyser, text):
    return [set(parts(beat)) for beat in analyse(analyser, text).beats.values()]


def script(*paragraphs):
    return "\n\n".join(paragraphs)


def looks_of(analyser, name, text, trait):
    """In each beat that they are in."""
    analysis = analyse(analyser, text)
    usual = next(dict(person.traits) for person in analysis.people if person.name == name)
    present = (parts(beat)[name] for beat in analysis.beats.values() if name in parts(beat))
    return [(usual | dict(part.looks)).get(trait) for part in present]


@pytest.mark.parametrize(
    ("lines", "cast"),
    [
        (["A MAN rings the bell.", "HARLAN\nAnyone?"], {"Harlan"}),
        (["A MAN rings the bell.", "SUSAN\nComing."], {"Man", "Susan"}),
        (["A MAN rings the bell.", "TOM enters.", "TOM\nYes?"], {"Man", "Tom"}),
        (["A WAITER pours the wine.", "TOM\nThanks."], {"Waiter", "Tom"}),
        (["An OFFICER salutes.", "OFFICER BELL\nAll clear."], {"Officer Bell"}),
        (["KING ALDRIC wakes.", "KING\nWho is there?"], {"King Aldric"}),
        (["Ann waits. Her father sits.", "DAD\nWell?"], {"Ann", "Father"}),
        (["A FIGURE opens the safe.", "The thief smiles."], {"Figure"}),
        (["Ann hides.", "The thief smiles."], {"Ann", "Thief"}),
        (["A NURSE waits.", "Nurse Ito smiles."], {"Nurse Ito"}),
        (["Ann and Tom wait.", "Ann calls Ben. Ben doesn't answer."], {"Ann", "Tom"}),
        (["Ann waits.", "REPORTER (ON TV)\nNo news."], {"Ann"}),
        (["MARK and JENNA sit.", "Their son, COLIN, enters.", "His parents smile."], {"Mark", "Jenna", "Colin"}),
        (["A customer walks in.", "SARAH\nOne tea."], {"Sarah"}),
        (["Mia is a shy girl who paints."], {"Mia"}),
        (["KAI drums. ZED sings.", "Zed's father knocks.", "DAD\nEnough!"], {"Kai", "Zed", "Father"}),
        (["A RIDER waits.", "This is CALEB (45)."], {"Caleb"}),
        (["Ann waits in Georgia."], {"Ann"}),
        (["Ann waits outside the office."], {"Ann"}),
        (["Ann waits.", "TWO ENORMOUS HANDS open the door."], {"Ann"}),
    ],
)
def test_nobody_is_doubled_or_invented(analyser, lines, cast):
    assert set(parts(beats(analyser, *lines)[-1])) == cast


def test_a_pronoun_may_come_before_its_name(analyser):
    last = beats(analyser, "Tom and Ben wait. Ben smiles.", "As he leaves, Tom waves.")[-1]
    assert [part.who for part in last.parts if part.exits] == ["Tom"]


def test_a_pronoun_may_mean_someone_who_was_only_spoken_of(analyser):
    analysis = analyse(analyser, "Nadia missed her brother. He had moved abroad. She sat down.")
    assert [(person.name, dict(person.traits)["build"]) for person in analysis.people] == [("Nadia", "woman")]


@pytest.mark.parametrize(
    ("text", "we"),
    [
        ("We drove north. My husband slept. We ate lunch.", {"Narrator", "Husband"}),
        ("Ann and I waited. A porter waved at a tourist. We sat down.", {"Narrator", "Ann"}),
        ("We packed. The whole family was ready. We sat down.", {"Narrator", "Husband", "Girl", "Boy"}),
        ("We packed. Dad called our family together. We sat down.", {"Narrator", "Father", "Mother"}),
    ],
)
def test_we_are_the_same_people_throughout(analyser, text, we):
    first, *_, last = analyse(analyser, text).beats.values()
    assert {target.name for target in last.featured if target.kind == "person"} == we
    assert len(first.parts) == len(we)


def test_they_are_nobody_after_things(analyser):
    assert cast_of(analyser, "The fireworks began. They lit the sky.") == [set(), set()]


def test_a_family_has_the_children_that_are_spoken_of_later(analyser):
    cast = cast_of(analyser, "The family unpacked. Their daughter sang. The kids danced. Mom laughed.")
    assert cast == [{"Mother", "Father", "Girl", "Boy"}] * 4


@pytest.mark.parametrize(
    ("line", "has_a_crowd"),
    [
        ("The stadium was full.", True),
        ("The whole town cheered.", True),
        ("Ann danced at the wedding.", True),
        ("Ann went to a concert last night.", True),
        ("Many students waited.", True),
        ("The glass was full.", False),
        ("The room was full of boxes.", False),
        ("Ann packed.", False),
    ],
)
def test_crowds(analyser, line, has_a_crowd):
    assert analyse(analyser, line).beats[0].place.crowd == has_a_crowd


@pytest.mark.parametrize(
    ("line", "age"),
    [
        ("ANN, AGE 8, waits.", "child"),
        ("ANN (age 8) waits.", "child"),
        ("Ann, now 17, waits.", "teenager"),
        ("ANN, 50's, waits.", "middle-aged"),
        ("A forty-year old woman named ANN waits.", "adult"),
        ("Ann is nine.", "child"),
        ("Ann waits. It is her fourth birthday.", "small child"),
        ("Ann, in her seventies, waits.", "elder"),
        ("Ann arrives at nine.", None),
    ],
)
def test_ages_in_their_usual_spellings(analyser, line, age):
    assert looks_of(analyser, "Ann", script("INT. BAR - DAY", line), "age") == [age]


def test_an_age_holds_for_a_flashback_and_lasts_when_the_story_moves_on(analyser):
    text = script(
        *("INT. BAR - DAY", "ANN (35) waits.", "EXT. PARK - DAY", "YOUNG ANN runs.", "Ann falls."),
        *(
            "INT. BAR - NIGHT",
            "Ann drinks.",
            "INT. KITCHEN - DAY",
            "Ann, now 75, sits.",
            "EXT. PARK - DAY",
            "Ann walks.",
        ),
    )
    assert looks_of(analyser, "Ann", text, "age") == ["adult", "child", "child", "adult", "elder", "elder"]


def test_someone_is_as_old_as_they_last_were_in_that_company(analyser):
    text = script(
        *("INT. BAR - DAY", "TOM (40) waits.", "EXT. PARK - DAY", "Tom, 9, chases BEN (9)."),
        *("INT. BAR - NIGHT", "Tom drinks.", "EXT. STREET - DAY", "Tom and Ben run."),
    )
    assert looks_of(analyser, "Tom", text, "age") == ["adult", "child", "adult", "child"]


def test_years_pass(analyser):
    text = "Ann was six. Twenty years later, she came home."
    assert looks_of(analyser, "Ann", text, "age") == ["child", "adult"]


def test_a_costume_holds_for_its_scene(analyser):
    text = script(
        *("INT. BAR - DAY", "ANN, in a grey coat, waits.", "INT. BEDROOM - NIGHT", "Ann sits in her pyjamas."),
        *("INT. HALL - CONTINUOUS", "Ann walks.", "INT. BAR - DAY", "Ann waits."),
    )
    assert looks_of(analyser, "Ann", text, "outfit") == ["coat", "shirt", "shirt", "coat"]


@pytest.mark.parametrize(
    "lines", [["ON SCREEN TEXT: A dog bites Tom."], ["TITLE OVER:", "THE DOG"], ['END CARD: "Tom walks the dog."']]
)
def test_words_for_the_screen_are_not_staged(analyser, lines):
    last = beats(analyser, "Ann waits.", *lines)[-1]
    assert (list(parts(last)), pieces(last), last.speaker) == (["Ann"], set(), None)
