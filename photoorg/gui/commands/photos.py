"""What can be done to the selected photos and their events. Each asks what it must, then makes one correction."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QObject, QTimeZone
from PySide6.QtWidgets import QApplication, QDateTimeEdit, QSpinBox, QWidget

from photoorg.clock import iso_text, to_clock
from photoorg.gui.services import desktop
from photoorg.gui.services.session import Session
from photoorg.gui.widgets import dialogs
from photoorg.gui.widgets.controls import check_box, label, line_edit, photo_count
from photoorg.gui.widgets.dialogs import ChoiceForm, Form, ask_text
from photoorg.library import corrections, places
from photoorg.library.corrections import Correction
from photoorg.library.library import Catalog
from photoorg.library.queries import browse

if TYPE_CHECKING:
    from photoorg.library.files.trash import Plan


class PhotoCommands(QObject):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._library, self._parent = session, session.library, parent

    def _correct(self, make: Callable[[Catalog, list[int]], Correction], *, with_stacks: bool = True) -> None:
        if photos := self._session.selected(with_stacks=with_stacks):
            self._session.correct(lambda catalog: make(catalog, photos))

    def _correct_events(self, make: Callable[[Catalog, list[int]], Correction]) -> None:
        self._correct(lambda catalog, photos: make(catalog, browse.events_of(catalog, photos)))

    def _first(self) -> browse.Photo | None:
        return next(browse.photos(self._library.catalog, self._session.selected(with_stacks=False)[:1]), None)

    # Words and marks

    def set_keyword(self, keyword: str, is_on: bool) -> None:
        self._correct(lambda catalog, photos: corrections.set_keyword(catalog, photos, keyword, is_on))

    def set_scene(self, scene: str, is_on: bool, only: Sequence[int] | None = None) -> None:
        self._correct(lambda catalog, photos: corrections.set_scene(catalog, only or photos, scene, is_on))

    def set_album(self, album: str, is_on: bool) -> None:
        self._correct(
            lambda catalog, photos: corrections.set_album(catalog, photos, album, is_on),
            with_stacks=not is_on or self._session.view == "events",
        )

    def _ask_name(self, title: str, names: dict[str, str], new: str, then: Callable[[str], None]) -> None:
        """One of the `names`, which gives its value, or a new one."""

        def suggest(typed: str) -> list[tuple[str, str]]:
            start = (typed := typed.strip()).casefold()
            fitting = [choice for choice in names.items() if start in choice[0].casefold()]
            fitting.sort(key=lambda choice: (choice[0].casefold() != start, not choice[0].casefold().startswith(start)))
            is_new = typed and all(name.casefold() != start for name in names)
            return fitting + [(new.format(typed), typed)] * bool(is_new)

        ChoiceForm(self._parent, self._session, title, self.tr("Choose, or type a new name"), suggest).choose(then)

    def ask_album(self) -> None:
        names = {name: name for name in browse.albums(self._library.catalog)}
        self._ask_name(
            self.tr("Add to album"), names, self.tr("New album “{}”"), lambda name: self.set_album(name, True)
        )

    def set_rating(self, stars: int) -> None:
        self._correct(lambda catalog, photos: corrections.set_rating(photos, stars), with_stacks=False)

    def toggle_favourite(self) -> None:
        self._correct(corrections.toggle_favourite, with_stacks=False)

    def toggle_hidden(self) -> None:
        self._correct(corrections.toggle_hidden)

    def rotate(self, degrees: int) -> None:
        self._correct(lambda catalog, photos: corrections.rotate(catalog, photos, degrees))

    # Time and place

    def ask_date(self) -> None:
        if photo := self._first():
            note = self.tr(
                "As much as you know: 1987, June 1987 or 20 June 1987 14:30. Several photos keep their spacing."
            )

            def then(text: str) -> None:
                self._correct(lambda catalog, photos: corrections.set_date(catalog, photos, text))

            now = iso_text(photo.taken, photo.precision)
            ask_text(self._parent, self.tr("Set date"), then, text=now, note=note, is_valid=corrections.typed_date)

    def ask_shift(self) -> None:
        if not (photo := self._first()):
            return
        note = self.tr("This photo's clock said {}. Say when it was really taken, and the others move by as much.")
        form = Form(
            self._parent, self.tr("Shift a camera's clock"), note.format(photo.taken.isoformat(" ")), self.tr("Shift")
        )
        edit = QDateTimeEdit(displayFormat="yyyy-MM-dd HH:mm:ss", calendarPopup=True)
        edit.setTimeZone(QTimeZone.utc())  # a plain clock, with no summer time of its own
        edit.setDateTime(QDateTime.fromSecsSinceEpoch(to_clock(photo.taken), QTimeZone.utc()))
        form.fields.addRow(self.tr("Really taken"), edit)
        same_camera = browse.photos_of_camera(self._library.catalog, photo.id)
        text = self.tr("All {} from {} in this event or trip").format(
            photo_count(len(same_camera)), photo.camera or self.tr("this camera")
        )
        whole = check_box(text, len(self._session.selection) == 1)
        form.fields.addRow(whole)

        def then() -> None:
            by = timedelta(seconds=edit.dateTime().toSecsSinceEpoch() - to_clock(photo.taken))
            others = same_camera if whole.isChecked() else []
            self._correct(lambda catalog, photos: corrections.shift_time(catalog, list({*photos, *others}), by))

        form.ask(then)

    def ask_place(self, *, of_event: bool = False) -> None:
        def suggest(typed: str) -> list[tuple[str, places.Suggestion]]:
            return [(place.text, place) for place in places.suggest(self._library, typed)]

        def then(place: places.Suggestion) -> None:
            if of_event:
                self._correct_events(
                    lambda catalog, events: corrections.set_place(browse.photos_of_events(catalog, events), place)
                )
            else:
                self._correct(lambda catalog, photos: corrections.set_place(photos, place))

        title = self.tr("Set the event's place") if of_event else self.tr("Set place")
        if_none = self.tr("No place has that name. Try a town nearby; sights come with File > Get landmarks.")
        hint = self.tr("A name, or latitude, longitude")
        ChoiceForm(self._parent, self._session, title, hint, suggest, if_none).choose(then)

    def remove_place(self) -> None:
        self._correct(lambda catalog, photos: corrections.set_place(photos, None))

    def ask_own_place(self) -> None:
        photo = self._first()
        if photo is None or (lat := photo.lat) is None or (lon := photo.lon) is None:
            self._session.told.emit(self.tr("Choose a photo that has a position."))
            return
        form = Form(
            self._parent,
            self.tr("Name this place"),
            self.tr("Every photo taken here, now or later, gets your name for it."),
        )
        name = line_edit(self.tr("Name"), self.tr("Home, The cabin…"))
        radius = QSpinBox(minimum=10, maximum=50_000, value=200, suffix=" m", singleStep=50)
        form.fields.addRow(self.tr("Name"), name)
        form.fields.addRow(self.tr("Within"), radius)
        name.setFocus()

        def then() -> None:
            text, km = name.text(), radius.value() / 1000
            self._correct(lambda catalog, photos: corrections.add_own_place(text, lat, lon, km, photos))

        form.ask(then)

    # Events

    def set_event_label(self, label: str) -> None:
        self._correct_events(lambda catalog, events: corrections.set_event_label(catalog, events, label))

    def ask_event_label(self) -> None:
        names = {self.tr("No particular occasion"): ""}
        names |= {choice.name: choice.id for choice in browse.event_label_choices(self._library.catalog)}
        self._ask_name(self.tr("Label event"), names, self.tr("New label “{}”"), self.set_event_label)

    def ask_move(self) -> None:
        def then(event: int) -> None:
            self._correct(lambda catalog, photos: corrections.move_photos(catalog, photos, event))

        if photo := self._first():

            def suggest(typed: str) -> list[tuple[str, int]]:
                return [
                    (f"{e.title} · {e.dates}", e.id) for e in browse.other_events(self._library.catalog, photo, typed)
                ]

            texts = self.tr("Move to event"), self.tr("Part of its title")
            ChoiceForm(self._parent, self._session, *texts, suggest, self.tr("No event has that title.")).choose(then)

    def ask_event_title(self) -> None:
        def then(title: str) -> None:
            self._correct_events(lambda catalog, events: corrections.set_event_title(catalog, events, title))

        for event in browse.events(
            self._library.catalog, self._session.timeline.events_of(self._session.selection)[:1]
        ):
            ask_text(
                self._parent,
                self.tr("Rename event"),
                then,
                text=event.title,
                note=self.tr("Leave it empty for an automatic title."),
            )

    def merge(self) -> None:
        self._correct_events(corrections.merge_events)

    def split(self) -> None:
        self._correct(lambda catalog, photos: corrections.split_event(catalog, photos[0]), with_stacks=False)

    def make_event(self) -> None:
        self._correct(lambda catalog, photos: corrections.move_photos(catalog, photos, None))

    def set_cover(self) -> None:
        self._correct(lambda catalog, photos: corrections.set_cover(catalog, photos[0]), with_stacks=False)

    # Files

    def find_similar(self) -> None:
        if photo := self._first():
            self._session.best_first = True
            self._session.search(f"like:{photo.id}")

    def _hand_over(self, give: Callable[[str], bool]) -> None:
        photo = self._first()
        if photo and photo.is_offline:
            self._session.told.emit(self.tr("That photo is offline."))
        elif photo and not give(photo.files[0]):
            self._session.told.emit(self.tr("No program could be started for that."))

    def show_in_folder(self) -> None:
        self._hand_over(desktop.show_in_folder)

    def open_outside(self) -> None:
        self._hand_over(desktop.open_file)

    def ask_program(self) -> None:
        dialogs.ask_paths(
            self._parent,
            self.tr("Open with which program?"),
            lambda paths: self._hand_over(lambda file: desktop.open_with(str(paths[0]), file)),
            files=self.tr("Programs (*)"),
            start=desktop.programs_folder(),
        )

    def copy(self) -> None:
        photos = self._session.selected()
        data = desktop.mime_data(self._library, photos)
        if data.hasUrls():
            QApplication.clipboard().setMimeData(data)
            self._session.told.emit(self.tr("Copied {}").format(photo_count(len(data.urls()))))
        elif len(photos) > desktop.MOST_FILES:
            self._session.told.emit(self.tr("That is too many to copy. Use Export."))
        else:
            self._session.told.emit(self.tr("Offline photos cannot be copied."))

    def ask_trash(self) -> None:
        from photoorg.library.files import trash

        def ask(plan: trash.Plan) -> None:
            def go_ahead() -> None:
                self._session.change(lambda: trash.trash(self._library, plan, desktop.move_to_trash))

            self.confirm_trash(plan, go_ahead)

        if photos := self._session.selected():
            self._session.chores.run(lambda: trash.plan_photos(self._library, photos), ask, key="trash")

    def confirm_trash(self, plan: "Plan", then: Callable[[], None], note: str = "") -> None:
        """Return cancels, so that only a choice made on purpose moves files."""
        if not plan.files:
            dialogs.show_lines(self._parent, self.tr("Nothing can be moved to the trash"), plan.staying)
            return
        title = self.tr("Move {} to the trash?").format(photo_count(plan.photo_count))
        note = " ".join(
            filter(None, [self.tr("These files go to the system's trash."), note, self.tr("Undo puts them back.")])
        )
        form = Form(self._parent, title, note, self.tr("Move to trash"))
        form.fields.addRow(dialogs.lines_view(plan.paths))
        if plan.staying:
            form.fields.addRow(label(self.tr("These stay where they are:"), muted=True))
            form.fields.addRow(dialogs.lines_view(plan.staying))
        form.make_cancel_the_default()
        form.ask(then)
