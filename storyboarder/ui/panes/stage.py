"""The controls for the selected panel's staging, and for the person or prop that is picked."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QPushButton, QScrollArea, QWidget

from storyboarder.board.cast_edits import appearances, newcomer
from storyboarder.board.character import Character
from storyboarder.directing import hand_edits, hand_moves
from storyboarder.stage.camera_edits import stored_angle
from storyboarder.stage.edits import Item, changed
from storyboarder.stage.furniture import as_set_has
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.staging import Actor, Blocking, Prop, Time, Weather
from storyboarder.ui.background.thumbnails import Thumbnails
from storyboarder.ui.controllers.stage_editor import StageEdit, StageEditor, StageView, blocking_edit
from storyboarder.ui.dialogs import catalogues
from storyboarder.ui.dialogs.picker import Picker
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.layout import beside
from storyboarder.ui.widgets.picker_button import PickerButton
from storyboarder.ui.widgets.slider import Slider

_TURN_STEP = 5  # degrees
_SET_HINT = "Drag people and furniture to move them. Drag the background to orbit, and scroll to dolly."
_LOCATION_HINT = "Drag someone to move them. To sit them on a seat in the photo, remove the drawn one."


class StagePane(QScrollArea):
    """Changes the set and adds to it, and poses or turns whatever is picked."""

    def __init__(self, document: Document, editor: StageEditor, thumbnails: Thumbnails):
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._document, self._editor, self._thumbnails = document, editor, thumbnails
        self._names: dict[str, str] = {}  # By character id.
        self._listed: dict[Item | None, str] = {}

        self.set = self._picker("Set", catalogues.set_options, self._relocate)
        self.time = Choice("Time of day", get_args(Time), partial(self._change_blocking, "time"))
        self.weather = Choice("Weather", get_args(Weather), partial(self._change_blocking, "weather"))
        self.crowd = QCheckBox("Crowd")
        self.crowd.clicked.connect(partial(self._change_blocking, "crowd"))
        self.person = Choice("Add a person", [], self._add_person)
        self.prop = self._picker("Add prop", catalogues.prop_options, self._add_prop)
        self.item = Choice("Person or prop to change", [], editor.pick)
        self.remove = QPushButton("Remove")
        self.remove.clicked.connect(editor.remove)
        self._hint = label("", "soft")
        self._hint.setWordWrap(True)
        self.pose = self._picker("Pose", catalogues.pose_options, self._pose)
        self.gesture = self._picker("Gesture", catalogues.gesture_options, self._gesture)
        self.expression = self._picker("Expression", catalogues.expression_options, partial(self._set, "expression"))
        self.holding = self._picker("Holding", catalogues.holding_options, partial(self._set, "holding"))
        self.contact = self._picker("Contact", catalogues.contact_options, self._contact)
        self.gaze = Choice("Looks at", [], lambda target: editor.edit_item("Look", _looking_at, target))
        self.overturned = QCheckBox("Overturned")
        self.overturned.clicked.connect(lambda is_on: editor.edit_item("Overturn", hand_moves.overturned, is_on))
        self.turn = Slider("Turn", -180 // _TURN_STEP, 180 // _TURN_STEP, self._turn)
        turn_label = label("Turn  ", "soft")
        self._turn_row = beside(turn_label, self.turn, fixed=[turn_label])
        self._lay_out()
        editor.changed.connect(self._refresh)
        self.set_cast([])

    def set_cast(self, cast: list[Character]) -> None:
        self._names = {person.id: person.name for person in cast}
        people: dict[str | None, str] = {person.id: person.name for person in cast}
        self.person.set_options({None: "Add person", **people, "": "Someone new"})
        self._refresh()

    def _lay_out(self) -> None:
        self.setWidget(QWidget())
        grid = QGridLayout(self.widget())
        grid.setContentsMargins(12, 6, 6, 4)
        grid.setSpacing(4)
        rows: list[list[QWidget]] = [
            [self.set, self.crowd],
            [self.time, self.weather],
            [self.person, self.prop],
            [self.item, self.remove],
            [self._hint],
            [self.pose, self.gesture],
            [self.expression, self.holding],
            [self.gaze, self.contact],
            [self.overturned],
            [self._turn_row],
        ]
        for row, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column, 1, 2 // len(widgets))
                grid.setColumnStretch(column, 1)
        grid.setRowMinimumHeight(3, 42)  # It sets what is picked apart from the sketch as a whole.
        for widget in rows[3]:
            grid.setAlignment(widget, Qt.AlignmentFlag.AlignBottom)
        grid.setRowStretch(len(rows), 1)

    def _picker(self, name: str, catalogue: catalogues.Catalogue, on_choice: Callable[[Any], object]) -> PickerButton:
        def ask() -> None:
            dialog = Picker(name, catalogue, button.value, self._thumbnails, self)
            if dialog.exec():
                on_choice(dialog.chosen)
            dialog.deleteLater()

        button = PickerButton(name)
        button.clicked.connect(ask)
        return button

    def _refresh(self) -> None:
        if (view := self._editor.view) is None:
            return
        blocking, picked = view.staging.blocking, self._editor.picked
        self.set.show_value("photo" if view.staging.location else blocking.set)
        self.crowd.setChecked(blocking.crowd)
        self._list_items(view)
        self.time.show_value(blocking.time)
        self.weather.show_value(blocking.weather)
        self.item.show_value(self._editor.item)
        self.person.show_value(None)
        self._hint.setText(_LOCATION_HINT if view.staging.location else _SET_HINT)
        self._hint.setVisible(picked is None)
        self._turn_row.setVisible(picked is not None)
        home = as_set_has(blocking.set, picked) if isinstance(picked, Prop) else None
        self.remove.setText("Put Back" if home else "Remove")
        self.remove.setEnabled(picked not in (None, home))
        for widget in (self.pose, self.gesture, self.expression, self.holding, self.gaze, self.contact):
            widget.setVisible(isinstance(picked, Actor))
        self.overturned.setVisible(isinstance(picked, Prop) and picked.piece in piece_designs())
        self.overturned.setChecked(isinstance(picked, Prop) and picked.is_overturned)
        if picked and not (self.turn.isSliderDown() or self._editor.is_busy):
            self.turn.show_value(round(stored_angle(picked.yaw) / _TURN_STEP))
        if isinstance(picked, Actor):
            for field in ("pose", "gesture", "expression", "holding"):
                getattr(self, field).show_value(getattr(picked, field))
            self.contact.show_value(picked.contact.action if picked.contact else None)
            self.contact.setEnabled(len(blocking.actors) > 1)
            self.gaze.show_value(view.survey.watched[blocking.actors.index(picked)] if picked.looks_at else "ahead")

    def _list_items(self, view: StageView) -> None:
        """Filling a list closes it, so that is done only when its names change."""
        listed: dict[Item | None, str] = {}
        counts: Counter[str] = Counter()
        for item in view.items:
            counts[name := self._name_of(item.of(view.staging.blocking))] += 1
            listed[item] = f"{name} {counts[name]}" if counts[name] > 1 else name
        if listed != self._listed or not self.item.count():
            self._listed = listed
            self.item.set_options({None: "Pick…", **listed})
            targets: dict[Item | str | None, str] = {item: f"At {name}" for item, name in listed.items()}
            self.gaze.set_options({"ahead": "Eyes ahead", **targets, None: "Eyes aside"})

    def _name_of(self, one: Actor | Prop) -> str:
        return one.piece.capitalize() if isinstance(one, Prop) else self._names.get(one.character, "Extra")

    def _change_blocking(self, field: str, value: Any) -> None:
        self._editor.edit(blocking_edit(field.capitalize(), lambda blocking: replace(blocking, **{field: value})))

    def _relocate(self, name: str) -> None:
        aspect = self._document.board.aspect
        self._editor.edit(StageEdit("Set", lambda staging: hand_edits.relocated(staging, name, aspect)))

    def _add_person(self, character_id: str | None) -> None:
        if character_id is not None:
            board = self._document.board
            known = (pair for pair in appearances(board).items() if pair[0].id == character_id)
            character, appearance = next(known, None) or newcomer(board)
            add = partial(hand_edits.with_actor, actor=Actor(character.id, appearance), aspect=board.aspect)
            self._editor.edit(StageEdit("Add", add, joins=character, picks_addition=True))

    def _add_prop(self, piece: str) -> None:
        add = partial(hand_edits.with_prop, piece=piece, aspect=self._document.board.aspect)
        self._editor.edit(StageEdit("Add", add, picks_addition=True))

    def _pose(self, pose: str) -> None:
        if item := self._editor.item:
            aspect = self._document.board.aspect
            self._editor.edit(
                StageEdit("Pose", lambda staging: hand_edits.with_pose(staging, item.index, pose, aspect))
            )

    def _gesture(self, gesture: str | None) -> None:
        self._editor.edit_item("Gesture", hand_edits.with_gesture, gesture)

    def _contact(self, action: str | None) -> None:
        self._editor.edit_item("Contact", lambda blocking, item: hand_edits.with_contact(blocking, item.index, action))

    def _set(self, field: str, value: str | None) -> None:
        self._editor.edit_item(field.capitalize(), lambda blocking, item: changed(blocking, item, **{field: value}))

    def _turn(self, steps: int, run: object) -> None:
        self._editor.edit_item("Turn", hand_moves.turned, steps * _TURN_STEP, run=run)


def _looking_at(blocking: Blocking, item: Item, target: Item | str | None) -> Blocking:
    """`target` is a row of the list of gazes."""
    if target is None:
        return hand_edits.looking_aside(blocking, item)
    return hand_edits.looking_at(blocking, item, target if isinstance(target, Item) and target != item else None)
