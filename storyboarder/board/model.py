"""The board. It and all its parts are immutable, so an undo step or a worker's snapshot is only a reference.

The field names here and in its parts are the board file's keys: changing one needs a migration.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from storyboarder.board.character import Character
from storyboarder.board.frame import Picture, picture_in
from storyboarder.board.numbering import Numbering, count_by_scene, count_through
from storyboarder.board.overlays import Graphic, GraphicOverlay
from storyboarder.board.panel import Panel, Parked
from storyboarder.board.paperwork import MAX_REVISIONS, Paperwork, Revision
from storyboarder.board.recipes import StageRecipe, copy_variant
from storyboarder.board.request import FrameRequest, SourceSettings, request_digest
from storyboarder.board.shot import Shot
from storyboarder.board.sound import MAX_CLIPS, PlacedClip, SoundClip, held_times
from storyboarder.board.source_info import LIBRARY, SKETCH, SourceInfo, source_named
from storyboarder.board.timing import guessed_duration, spoken_durations
from storyboarder.board.transition import FadeLength, Ramp, Transition
from storyboarder.story.headings import SceneContext, scene_contexts
from storyboarder.story.model import Beat, Story

MAX_PANELS = 10_000
MAX_ALTERNATIVES = 1_000

Look = Literal["original", "grey", "pencil"]
_NO_SHOT = Shot()


class Entry(NamedTuple):
    """A panel with all that follows from its place on the board. Views and exports show these."""

    number: str
    panel: Panel
    beat: Beat
    coverage: int  # How many panels its beat has.
    scene: SceneContext
    settings: SourceSettings
    spoken: float = 0  # The seconds that it takes from its beat's sound clips, if they hold the beat.

    @property
    def duration(self) -> float:
        panel = self.panel
        return panel.duration or self.spoken or panel.fitted or guessed_duration(self.beat.caption, self.coverage)

    @property
    def request(self) -> FrameRequest:
        """The drafter adds the context."""
        panel = self.panel
        return FrameRequest(
            self.beat,
            self.scene,
            panel.search,
            panel.like,
            panel.anchor,
            self.settings,
            self._asked_shot,
            panel.id,
            panel.moment,
        )

    @property
    def digest(self) -> str:
        """Of its request."""
        panel = self.panel
        return request_digest(
            self.beat, self.scene, panel.search, panel.like, panel.anchor, self.settings, self._asked_shot
        )

    @property
    def is_stale(self) -> bool:
        return self.panel.drafted_for != self.digest

    @property
    def awaits_frame(self) -> bool:
        return not self.panel.locked and self.is_stale

    @property
    def lacks_alternatives(self) -> bool:
        """The window asks for a 3-D sketch's frame first, and for the rest of its alternatives later."""
        found = self.panel.alternatives
        is_lone_sketch = len(found) == 1 < self.settings.k and isinstance(found[0].background, StageRecipe)
        return is_lone_sketch and self.settings.source == SKETCH.name and not self.is_stale

    @property
    def _asked_shot(self) -> Shot:
        source, shot = source_named(self.settings.source), self.panel.shot
        if source.places_camera:
            return shot
        return Shot(size=shot.size) if source.reads_size and shot.size.value else _NO_SHOT


@dataclass(frozen=True)
class Board:
    """A story, its panels and its cast, and the settings that apply to them all."""

    story: Story = Story()
    panels: tuple[Panel, ...] = ()  # In the order of their beats. Every beat has at least one.
    parked: tuple[Parked, ...] = ()
    cast: tuple[Character, ...] = ()
    clips: Annotated[tuple[SoundClip, ...], Field(max_length=MAX_CLIPS)] = ()

    source: str = LIBRARY.name
    k: Annotated[int, Field(ge=1, le=MAX_ALTERNATIVES)] = 4  # How many alternatives a panel gets.
    seed: int = 0
    continuity: Annotated[float, Field(ge=0, le=1)] = 0.5  # From each sentence alone to same place, same people.
    folder: str | None = None  # The part of the library to search.
    scene_folders: dict[str, str] = field(default_factory=dict)  # The same for one scene, by its id.
    generator: str | None = None  # A StoryGAN model's path; None stands for the bundled one.

    look: Look = "original"
    aspect: Annotated[float, Field(ge=0.25, le=4)] = 16 / 9
    numbering: Numbering = "continuous"
    fade_in: FadeLength = 0.0  # Up from black at the start, and down to it at the end, in seconds.
    fade_out: FadeLength = 0.0

    paperwork: Paperwork = Paperwork()
    revisions: Annotated[tuple[Revision, ...], Field(max_length=MAX_REVISIONS)] = ()  # The oldest comes first.

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        beats_by_id = {beat.id: beat for beat in self.story.beats}
        beats = [beats_by_id[panel.beat] for panel in self.panels]
        coverage = Counter(panel.beat for panel in self.panels)
        contexts: dict[int | None, SceneContext] = dict(enumerate(scene_contexts(self.story.scenes)))
        contexts[None] = SceneContext()
        settings = cache(self._settings)
        spoken = spoken_durations(self.panels, beats_by_id, held_times(self.clips))
        return tuple(
            Entry(
                number,
                panel,
                beat,
                coverage[beat.id],
                contexts[beat.scene],
                settings(panel.source, beat.scene),
                spoken.get(beat.id, 0),
            )
            for number, panel, beat in zip(self._numbers(beats), self.panels, beats, strict=True)
        )

    @cached_property
    def starts(self) -> tuple[float, ...]:
        """When each panel starts, in seconds, and then when the last one ends."""
        return (0, *accumulate(entry.duration for entry in self.entries))

    @property
    def duration(self) -> float:
        return self.starts[-1]

    @cached_property
    def anchors(self) -> dict[str | None, float]:
        """When each beat starts, by its id. None stands for the board."""
        anchors: dict[str | None, float] = {None: 0}
        for panel, start in zip(self.panels, self.starts, strict=False):
            anchors.setdefault(panel.beat, start)
        return anchors

    @cached_property
    def placed_clips(self) -> tuple[PlacedClip, ...]:
        """Those that are heard, in the order that they start. One whose beat was cut is silent until that is back."""
        heard = (clip for clip in self.clips if clip.beat in self.anchors and not clip.is_muted)
        placed = (PlacedClip(clip, self.anchors[clip.beat] + clip.offset) for clip in heard)
        return tuple(sorted(placed, key=lambda clip: clip.start))

    def transition(self, edge: int) -> Transition | None:
        """Into the panel of that index. One past the last panel stands for the board's end."""
        if 0 < edge < len(self.panels):
            return self.panels[edge].transition
        length = self.fade_out if edge else self.fade_in
        return Transition("fade", length) if length and self.panels else None

    def ramp(self, edge: int) -> Ramp | None:
        """How far that transition reaches into each panel beside it: never past the middle of either."""
        if (transition := self.transition(edge)) is None:
            return None
        durations = [entry.duration for entry in self.entries[max(0, edge - 1) : edge + 1]]
        return Ramp(transition.style, min(transition.length / len(durations), min(durations) / 2))

    def index_of(self, panel_id: str) -> int:
        return [panel.id for panel in self.panels].index(panel_id)

    def source_of(self, panel: Panel) -> SourceInfo:
        return source_named(panel.source or self.source)

    def scene_title(self, beat: Beat) -> str:
        scene = self.story.scene_of(beat)
        return scene.title if scene else ""

    def all_panels(self) -> Iterator[Panel]:
        """The parked ones too."""
        yield from self.panels
        yield from (parked.panel for parked in self.parked)

    def pictures(self) -> Iterator[Picture]:
        """Those that the board must hold a copy of."""
        return filter(None, (picture_in(panel.frame.background) for panel in self.all_panels()))

    def graphics(self) -> Iterator[Graphic]:
        """The logos and pack shots on its frames, and the logo of its paperwork."""
        overlays = (overlay for panel in self.all_panels() for overlay in panel.frame.overlays)
        yield from (overlay.graphic for overlay in overlays if isinstance(overlay, GraphicOverlay))
        yield from filter(None, [self.paperwork.logo])

    def graphic_keys(self) -> frozenset[str]:
        return frozenset(graphic.key for graphic in self.graphics())

    def media_keys(self) -> frozenset[str]:
        """The keys of all the media that the board stores. Saving, checking and mending go by this alone."""
        return self.original_keys().union(self.sketch_copies())

    def original_keys(self) -> frozenset[str]:
        """The media that cannot be drawn again if they are lost."""
        return self.picture_keys() | self.sound_keys()

    def sound_keys(self) -> frozenset[str]:
        return frozenset(clip.sound for clip in self.clips)

    def picture_keys(self) -> frozenset[str]:
        return frozenset(picture.digest for picture in self.pictures()) | self.graphic_keys()

    def sketch_copies(self) -> dict[str, StageRecipe]:
        """The stills of the locked 3-D sketches, by the keys that their pixels are stored under."""
        variant = copy_variant(self.look == "grey", self.aspect)
        backgrounds = (panel.frame.background for panel in self.all_panels() if panel.locked)
        stills = (still for recipe in backgrounds if isinstance(recipe, StageRecipe) for still in recipe.stills)
        return {still.copy_key(variant): still for still in stills}

    def _numbers(self, beats: list[Beat]) -> list[str]:
        fixed = [panel.number for panel in self.panels]
        if self.numbering == "scene" and self.story.scenes:
            return count_by_scene(fixed, [beat.scene for beat in beats], [scene.number for scene in self.story.scenes])
        return count_through(fixed)

    def _settings(self, source_name: str | None, scene: int | None) -> SourceSettings:
        source = source_named(source_name or self.source)
        scene_folder = None if scene is None else self.scene_folders.get(self.story.scenes[scene].id)
        return SourceSettings(
            source.name,
            self.k,
            seed=self.seed if source.uses_seed else 0,
            continuity=float(self.continuity) if source.searches_library else 0.0,
            folder=scene_folder or self.folder if source.searches_library else None,
            generator=self.generator if source.uses_generator else None,
            aspect=float(self.aspect) if source.places_camera else 0.0,
        )
