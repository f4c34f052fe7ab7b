"""Where photos were taken."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QSpinBox

from photoorg.gui.commands.choice_form import Choice, ChoiceForm
from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.widgets.controls import line_edit
from photoorg.gui.widgets.dialogs import Form, ask_paths
from photoorg.library import corrections, places
from photoorg.library.library import Library
from photoorg.library.queries import browse


def _suggest_places(library: Library, typed: str) -> list[Choice[places.Suggestion]]:
    return [Choice(place.text, place) for place in places.suggest(library, typed)]


class PlaceCommands(CommandGroup):
    def _choose_place(self, title: str, then: Callable[[places.Suggestion], None]) -> None:
        hint = self.tr("A name, or latitude, longitude")
        if_none = self.tr("No place has that name. Try a town nearby; sights come with File > Get landmarks.")
        ChoiceForm(self._parent, self._session.lookups, title, hint, _suggest_places, if_none).choose(then)

    def _set_place(self, place: places.Suggestion | None) -> None:
        self._correct_photos(lambda _, photos: corrections.set_place(photos, place))

    def _set_event_place(self, place: places.Suggestion) -> None:
        self._correct_events(
            lambda catalog, events: corrections.set_place(browse.photos_of_events(catalog, events), place)
        )

    def ask_place(self) -> None:
        self._choose_place(self.tr("Set place"), self._set_place)

    def ask_event_place(self) -> None:
        self._choose_place(self.tr("Set the event's place"), self._set_event_place)

    def remove_place(self) -> None:
        self._set_place(None)

    def ask_own_place(self) -> None:
        """Ask for the user's own name, such as Home, for the spot where the first selected photo was taken."""
        self._read_first_selected(self._show_own_place_form)

    def _show_own_place_form(self, photo: browse.Photo) -> None:
        lat = photo.lat
        lon = photo.lon
        if lat is None or lon is None:
            self._session.told.emit(self.tr("Choose a photo that has a position."))
            return
        note = self.tr("Every photo taken here, now or later, gets your name for it.")
        form = Form(self._parent, self.tr("Name this place"), note)
        name_edit = line_edit(self.tr("Name"), self.tr("Home, The cabin…"))
        metres = QSpinBox(minimum=10, maximum=50_000, value=200, suffix=" m", singleStep=50)
        form.fields.addRow(self.tr("Name"), name_edit)
        form.fields.addRow(self.tr("Within"), metres)
        name_edit.setFocus()

        def add() -> None:
            name = name_edit.text()
            km = metres.value() / 1000
            # The photos are passed so that any place name that was typed for them is taken back.
            self._correct_photos(lambda _, photos: corrections.add_own_place(name, lat, lon, km, photos))

        form.ask(add)

    def ask_tracks(self) -> None:
        def geotag_from_each(paths: list[Path]) -> None:
            for path in paths:
                self._geotag_from(path)

        ask_paths(
            self._parent,
            self.tr("Geotag photos from tracks"),
            geotag_from_each,
            files=self.tr("GPX tracks (*.gpx *.GPX)"),
        )

    def _geotag_from(self, path: Path) -> None:
        """Read this GPX track, and give its positions to the photos that it covers."""

        def correct(track: places.Track) -> None:
            self._session.correct(lambda catalog: corrections.geotag(catalog, track, path.name))

        self._session.slow_reads.run(lambda _: places.read_gpx(path), correct)
