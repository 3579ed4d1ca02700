"""What someone's part in a beat implies: what they rest on, what they attend to, and whether they are at work."""

from storyboarder.analysis.beats import BeatAnalysis, Part, Target
from storyboarder.stage.posing.library import poses
from storyboarder.stage.staging import SupportKind

AIMS = ("aim", "aim rifle")
_FACING_SOMEONE = ("fight", "lunge", "kneel on one knee", "bow", "cower", "loom")


def support_for(part: Part) -> SupportKind | None:
    pose = poses()[part.pose]
    if pose.posture == "lying":
        return "bed" if part.on or part.pose == "sleep" else None
    return pose.support or ("seat" if part.on and pose.posture == "sitting" else None)


def attention(part: Part, beat: BeatAnalysis) -> Target | None:
    """Listeners look at whoever speaks."""
    if part.who == beat.cue.from_person and not part.attends_to:  # The camera looks where they do.
        seen = (target for target in (*beat.cue.subjects, *beat.featured) if target.name != part.who)
        return next(seen, None)
    if part.gesture in AIMS and not part.attends_to and part.placing and part.placing.target.kind == "person":
        return part.placing.target
    partners = [other.who for other in beat.parts if other.who != part.who]
    if part.pose in _FACING_SOMEONE and not part.attends_to and len(partners) == 1:
        return Target("person", partners[0])
    if part.attends_to or beat.speaker in (None, part.who):
        return part.attends_to
    return Target("person", beat.speaker or "")


def is_at_work(part: Part) -> bool:
    """Whether they have their hands, or a tool, on something that is in front of them."""
    return part.gesture in ("tinker", "wheel", "paint") or part.pose in ("cook", "swing", "punch", "kick")
