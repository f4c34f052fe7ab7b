"""Making, merging, splitting, renaming and dissolving trips."""

from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.widgets.dialogs import ask_text
from photoorg.library import corrections
from photoorg.library.queries import browse


class TripCommands(CommandGroup):
    def selected(self) -> set[int]:
        """The ids of the selected photos' trips, with 0 if any photo is on none."""
        state = self._session.state
        events = state.timeline.events_of(state.selection.photos)
        return set(state.timeline.snapshot.events.trip[events].tolist())

    def make(self) -> None:
        self._correct_events(corrections.make_trip)

    def merge(self) -> None:
        self._correct_events(corrections.merge_trips)

    def split(self) -> None:
        self._correct_events(lambda catalog, events: corrections.split_trip(catalog, events[0]))

    def dissolve(self, trip: int) -> None:
        self._session.correct(lambda catalog: corrections.dissolve_trips(catalog, [trip]))

    def dissolve_selected(self) -> None:
        self._correct_events(
            lambda catalog, events: corrections.dissolve_trips(catalog, browse.trips_of(catalog, events))
        )

    def ask_title(self, trip: int, title: str) -> None:
        def rename(new_title: str) -> None:
            self._session.correct(lambda catalog: corrections.set_trip_title(catalog, trip, new_title))

        note = self.tr("Leave it empty for an automatic title.")
        ask_text(self._parent, self.tr("Rename trip"), rename, text=title, note=note)

    def ask_title_of_selected(self) -> None:
        state = self._session.state
        events = (state.contents.events.get(id) for id in state.timeline.events_of(state.selection.photos))
        if trip := next((event.trip for event in events if event and event.trip), None):
            self.ask_title(trip.id, trip.title)
