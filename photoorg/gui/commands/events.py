"""The selected photos' events: their titles, labels, covers and members."""

from photoorg.gui.commands.choice_form import Choice, ChoiceForm, matching_or_new
from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.widgets.dialogs import ask_text
from photoorg.library import corrections
from photoorg.library.library import Library
from photoorg.library.queries import browse


class EventCommands(CommandGroup):
    def set_label(self, label: str) -> None:
        """`label` is an id, a name, or empty for no particular occasion."""
        self._correct_events(lambda catalog, events: corrections.set_event_label(catalog, events, label))

    def ask_label(self) -> None:
        no_label = Choice(self.tr("No particular occasion"), value="")
        new_text = self.tr("New label “{}”")

        def suggest(library: Library, typed: str) -> list[Choice[str]]:
            labels = [Choice(label.name, label.id) for label in browse.event_label_choices(library.catalog)]
            return matching_or_new([no_label, *labels], typed, new_text)

        hint = self.tr("Choose, or type a new name")
        ChoiceForm(self._parent, self._session.lookups, self.tr("Label event"), hint, suggest).choose(self.set_label)

    def _move_to(self, event: int | None) -> None:
        """Move the selected photos to this event or, with None, to a new one."""
        self._correct_photos(lambda catalog, photos: corrections.move_photos(catalog, photos, event))

    def ask_move(self) -> None:
        first = self._first_selected()
        if first is None:
            return

        def suggest(library: Library, typed: str) -> list[Choice[int]]:
            photo = next(browse.photos(library.catalog, [first]), None)
            events = browse.other_events(library.catalog, photo, typed) if photo else []
            return [Choice(f"{event.title} · {event.dates}", event.id) for event in events]

        title = self.tr("Move to event")
        hint = self.tr("Part of its title")
        if_none = self.tr("No event has that title.")
        ChoiceForm(self._parent, self._session.lookups, title, hint, suggest, if_none).choose(self._move_to)

    def _set_title(self, title: str) -> None:
        self._correct_events(lambda catalog, events: corrections.set_event_title(catalog, events, title))

    def ask_title(self) -> None:
        state = self._session.state
        events = state.timeline.events_of(state.selection.photos)
        if events and (first := state.contents.events.get(events[0])):
            note = self.tr("Leave it empty for an automatic title.")
            ask_text(self._parent, self.tr("Rename event"), self._set_title, text=first.title, note=note)

    def merge(self) -> None:
        self._correct_events(corrections.merge_events)

    def split(self) -> None:
        self._correct_photos(lambda catalog, photos: corrections.split_event(catalog, photos[0]), with_stacks=False)

    def make_event(self) -> None:
        self._move_to(event=None)

    def set_cover(self) -> None:
        self._correct_photos(lambda catalog, photos: corrections.set_cover(catalog, photos[0]), with_stacks=False)
