"""Plays a speech on the set: who speaks, to whom, and how."""

import re

from storyboarder.analysis.beats import Target
from storyboarder.analysis.introductions import name_a_speaker
from storyboarder.analysis.lexicon import people_words
from storyboarder.analysis.meanings import expression_in
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.scene import SceneState
from storyboarder.analysis.words import plain_words
from storyboarder.stage.staging import Expression
from storyboarder.story.model import Speech

_ASIDE = re.compile(r"\(([^()]*)\)")
_HEARD = re.compile(
    r"\b(?:filtered|v\.?o\b|o\.?s\b|off[- ]?screen"
    r"|(?:over|through|from) (?:the )?(?:phone|radio|intercom|speaker|p\.?a)"
    r"|on (?:the )?(?:radio|tv|speaker|intercom|tape|voicemail|comms?))",
    re.IGNORECASE,
)
_ON_THE_PHONE = re.compile(r"\b(?:on|into|in) (?:the |his |her )?(?:tele|cell ?)?phone\b", re.IGNORECASE)
_ADDRESSED = re.compile(r"\b(?:to|at) ([\w' .-]+)", re.IGNORECASE)
_CALLED = re.compile(r"(?:^|[,.!?] )((?:[A-Z]\w*\.? )?[A-Z][\w-]+)(?=[,.!?]|$)")
_NOBODY = re.compile(
    r"\b(?:voices?|all|both|everyone|various|radio|tv|announcer|narrator|intercom|p\.?a)\b", re.IGNORECASE
)


def seen_speakers(speech: Speech) -> list[str]:
    """The cues of those who are on the set to say it. "ANN AND BO" is two, and "A VOICE" is none."""
    is_heard = speech.is_unseen or any(map(_HEARD.search, _ASIDE.findall(speech.text)[:1]))
    is_crowd = not people_words().crowds.isdisjoint(speech.speaker.lower().split())
    if is_heard or is_crowd or _NOBODY.search(speech.speaker):
        return []
    return [cue for cue in re.split(r" AND | and | ?[&/] ?", speech.speaker) if re.search(r"\w", cue)]


def directions_for(speech: Speech) -> str:
    """The first parenthetical, which may be something that the speaker does, such as "(stands up)"."""
    return next(iter(_ASIDE.findall(speech.text)), "")


def play_speech(speech: Speech, reply: Speech | None, scene: SceneState, roster: Roster) -> str | None:
    """Returns the speaker, if they are on the set. `reply` is the speech that comes next in the scene."""
    cues, asides = seen_speakers(speech), " , ".join(_ASIDE.findall(speech.text))
    names = [roster.speaker(cue, list(scene.parts)) for cue in cues]
    is_on_the_phone = bool(_ON_THE_PHONE.search(asides))
    caller = next((part.who for part in scene.parts.values() if part.gesture == "phone"), None)
    is_answering = is_on_the_phone or len(scene.parts) == 1 or scene.last_speakers[:1] == [caller]
    if not names or (names[0] not in scene.parts and caller and is_answering):
        listeners = [caller] if caller else [*scene.last_speakers, *reversed(scene.parts)]
        scene.featured += [Target("person", name) for name in listeners if name in scene.parts][:1]
        return None
    for name in names:
        _join(scene, roster, name)
    speaker = scene.speaker = names[0]
    scene.wake(speaker)
    scene.featured += [Target("person", name) for name in names]
    if is_on_the_phone:
        scene.take(speaker, "phone")
        scene.change(speaker, gesture="phone")
    part = scene.parts[speaker]
    if part.gesture not in ("phone", "aim", "aim rifle") and (
        addressee := _addressee(speech, reply, speaker, scene, roster)
    ):
        scene.change(speaker, attends_to=Target("person", addressee))
    expression = _expression(speech, asides)
    is_free = not (part.gesture or part.holding or part.contact) and part.pose in ("stand", "sit")
    scene.change(speaker, expression=expression, gesture="talk" if is_free else part.gesture)
    scene.last_speakers = list(dict.fromkeys([speaker, *scene.last_speakers]))
    roster.recall(names)
    return speaker


def give_quotation(scene: SceneState, roster: Roster) -> None:
    """A line of prose dialogue with no "she said" belongs to whoever acts in it, or to whoever is answering."""
    acting = [target.name for target in scene.featured if target.kind == "person"]
    answering = [name for name in roster.latest(scene.parts) if name not in scene.last_speakers[:1]]
    scene.speaker = next(filter(None, (scene.speaker, *acting, *answering, *scene.parts)), None)
    if part := scene.parts.get(scene.speaker or ""):
        others = [Target("person", name) for name in roster.latest(scene.parts) if name != part.who]
        expression = "talking" if part.expression == "calm" else part.expression
        scene.change(part.who, expression=expression, attends_to=part.attends_to or next(iter(others), None))
        scene.featured.insert(0, Target("person", part.who))
        scene.last_speakers = [part.who]


def _join(scene: SceneState, roster: Roster, name: str) -> None:
    if name not in scene.parts:
        name_a_speaker(scene, roster, name)
    if name not in scene.parts:
        scene.bring(name)
        scene.seat_with_the_rest(name)


def _addressee(speech: Speech, reply: Speech | None, speaker: str, scene: SceneState, roster: Roster) -> str | None:
    asides = " , ".join(_ASIDE.findall(speech.text))
    if re.search(r"\bto (?:him|her|them)?self\b", asides, re.IGNORECASE):
        return None
    replying = [roster.person_called(cue, list(scene.parts)) for cue in seen_speakers(reply)] if reply else []
    if reply and replying and len(scene.parts) == 1 and not _ON_THE_PHONE.search(reply.text):
        _join(scene, roster, replying[0])
    others = [name for name in scene.parts if name != speaker]
    for words in (*_ADDRESSED.findall(asides), *_CALLED.findall(_ASIDE.sub("", speech.text).strip())):
        if name := roster.find(words, others):
            return name
    likely = [*scene.last_speakers[:1], *replying, *scene.last_speakers, *reversed(others)]
    return next((name for name in likely if name in others), None)


def _expression(speech: Speech, asides: str) -> Expression:
    is_loud = "!" in speech.text and any(word.isupper() and len(word) > 3 for word in speech.text.split())
    asked = expression_in(plain_words(asides))
    return asked if asked and asked != "asleep" else "shouting" if is_loud else "talking"
