"""A clause together with everything that is needed to play it on the set."""

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.references import Referents
from storyboarder.analysis.scene import SceneState

_WHOLE_BODIES = ("body", "silhouette", "reflection")


class Event:
    """One clause, with its nouns resolved. A passive is turned round, so that `doers` act on `objects`."""

    def __init__(self, clause: Clause, meaning: Meaning, referents: Referents, scene: SceneState):
        self.clause, self.meaning, self.referents, self.scene = clause, meaning, referents, scene
        spared = referents.people(clause.after("except"))
        self.doers = [name for name in referents.people(clause.subjects) if name not in spared]
        self.objects = [name for name in referents.people(clause.objects) if name not in self.doers]
        if clause.is_passive and (agents := referents.people(clause.after("by"))):
            self.doers, self.objects = agents, self.doers
        is_part = (n.is_a_feeling or (n.is_body_part and n.head.lower not in _WHOLE_BODIES) for n in clause.subjects)
        self.is_body_part = bool(clause.subjects) and all(is_part)
