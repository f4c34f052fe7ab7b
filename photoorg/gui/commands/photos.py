"""The selected photos' keywords, scenes, albums, ratings and other marks.

On a closed stack, a rating or a favourite is meant for the photo on top only (docs/guide.md).
"""

from collections.abc import Sequence

from photoorg.gui.commands.choice_form import Choice, ChoiceForm, matching_or_new
from photoorg.gui.commands.group import CommandGroup
from photoorg.library import corrections
from photoorg.library.library import Library
from photoorg.library.queries import browse

MOST_STARS = 5


class PhotoCommands(CommandGroup):
    def set_keyword(self, keyword: str, is_on: bool) -> None:
        self._correct_photos(lambda catalog, photos: corrections.set_keyword(catalog, photos, keyword, is_on))

    def set_scene(self, scene: str, is_on: bool, only: Sequence[int] | None = None) -> None:
        """Add or remove the scene, given by its id or its name, on the selected photos or on `only` these."""
        self._correct_photos(lambda catalog, photos: corrections.set_scene(catalog, only or photos, scene, is_on))

    def set_album(self, album: str, is_on: bool) -> None:
        # Adding a closed stack adds only the photo on top, but adding an event's cover adds the whole event.
        # Removing always includes the photos behind the tile.
        with_stacks = not is_on or self._session.state.view.shows_covers
        self._correct_photos(
            lambda catalog, photos: corrections.set_album(catalog, photos, album, is_on), with_stacks=with_stacks
        )

    def ask_album(self) -> None:
        new_text = self.tr("New album “{}”")

        def suggest(library: Library, typed: str) -> list[Choice[str]]:
            albums = [Choice(name, name) for name in browse.albums(library.catalog)]
            return matching_or_new(albums, typed, new_text)

        hint = self.tr("Choose, or type a new name")
        form = ChoiceForm(self._parent, self._session.lookups, self.tr("Add to album"), hint, suggest)
        form.choose(lambda name: self.set_album(name, is_on=True))

    def set_rating(self, stars: int) -> None:
        self._correct_photos(lambda _, photos: corrections.set_rating(photos, stars), with_stacks=False)

    def toggle_favourite(self) -> None:
        self._correct_photos(corrections.toggle_favourite, with_stacks=False)

    def toggle_hidden(self) -> None:
        self._correct_photos(corrections.toggle_hidden)

    def rotate(self, degrees: int) -> None:
        self._correct_photos(lambda catalog, photos: corrections.rotate(catalog, photos, degrees))

    def toggle_current_stack(self) -> None:
        current = self._session.selection.current
        if current and (stack := self._session.timeline.tile_of(current).stack):
            self._session.toggle_stack(stack)

    def find_similar(self) -> None:
        if photo := self._first_selected():
            self._session.set_state(self._session.state.with_best_first(True).with_query(f"like:{photo}"))
