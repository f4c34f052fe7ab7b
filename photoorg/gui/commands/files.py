"""The selected photos' files: handing them to other programs, to the clipboard and to the trash."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from photoorg.gui.commands.group import CommandGroup
from photoorg.gui.services import desktop
from photoorg.gui.widgets import dialogs
from photoorg.gui.widgets.controls import joined, label, photo_count
from photoorg.library.files.trash import Plan, plan_photos, trash
from photoorg.library.queries import browse


class FileCommands(CommandGroup):
    def _hand_over(self, start_program: Callable[[str], bool]) -> None:
        """Give the first selected photo's file to `start_program`, which returns whether it could."""

        def give(photo: browse.Photo) -> None:
            if photo.is_offline:
                self._session.told.emit(self.tr("That photo is offline."))
            elif not start_program(photo.files[0]):
                self._session.told.emit(self.tr("No program could be started for that."))

        self._read_first_selected(give)

    def show_in_folder(self) -> None:
        self._hand_over(desktop.show_in_folder)

    def open_outside(self) -> None:
        """Open the first selected photo in the system's default program."""
        self._hand_over(desktop.open_file)

    def ask_program(self) -> None:
        def open_with(programs: list[Path]) -> None:
            self._hand_over(partial(desktop.open_with, str(programs[0])))

        title = self.tr("Open with which program?")
        start = desktop.programs_folder()
        dialogs.ask_paths(self._parent, title, open_with, files=self.tr("Programs (*)"), start=start)

    def copy(self) -> None:
        photos = self._session.state.selected()

        def put_on_clipboard(files: list[str]) -> None:
            if files:
                QApplication.clipboard().setMimeData(desktop.mime_data(files))
                self._session.told.emit(self.tr("Copied {}").format(photo_count(len(files))))
            elif len(photos) > desktop.MOST_FILES:
                self._session.told.emit(self.tr("That is too many to copy. Use Export."))
            else:
                self._session.told.emit(self.tr("Offline photos cannot be copied."))

        self._session.quick_reads.run(
            lambda library: desktop.files_to_hand_over(library.catalog, photos), put_on_clipboard
        )

    def ask_trash(self) -> None:
        if photos := self._session.state.selected():
            self._session.slow_reads.run(lambda library: plan_photos(library, photos), self._offer_plan, key="trash")

    def _offer_plan(self, plan: Plan) -> None:
        self.confirm_trash(plan, then=partial(self._carry_out_plan, plan))

    def _carry_out_plan(self, plan: Plan) -> None:
        self._session.do_undoable(lambda library: trash(library, plan, desktop.move_to_trash))

    def confirm_trash(self, plan: Plan, then: Callable[[], None], note: str = "") -> None:
        """List the files that the plan would move to the trash, and call `then` if the user agrees."""
        if not plan.files:
            dialogs.show_lines(self._parent, self.tr("Nothing can be moved to the trash"), plan.staying)
            return
        title = self.tr("Move {} to the trash?").format(photo_count(plan.photo_count))
        where = self.tr("These files go to the system's trash.")
        note = joined(where, note, self.tr("Undo puts them back."), separator=" ")
        form = dialogs.Form(self._parent, title, note, self.tr("Move to trash"))
        form.fields.addRow(dialogs.lines_view(plan.paths))
        if plan.staying:
            form.fields.addRow(label(self.tr("These stay where they are:"), muted=True))
            form.fields.addRow(dialogs.lines_view(plan.staying))
        form.make_cancel_the_default()  # so that only a choice made on purpose moves files
        form.ask(then)
