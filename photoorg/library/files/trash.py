"""Moving files to the system's trash, which can be undone. Nothing else in photoorg removes an original.

`plan_photos` lists what would go. Once the user has agreed, `trash` checks the files again and moves them.
"""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.history import TrashedFile
from photoorg.catalog.rows import FileRow, State
from photoorg.errors import PhotoorgError, reason
from photoorg.home import Home
from photoorg.library.bins import Bin
from photoorg.library.corrections import Correction
from photoorg.library.corrections.journal import Build, Outcome, settle
from photoorg.library.files.lookout import Checked, Lookout, files_of_photos
from photoorg.library.library import Library
from photoorg.media.attendants import attendants
from photoorg.media.companions import family_name
from photoorg.media.other_libraries import check_not_in_other_library
from photoorg.text import counted
from photoorg.workers import Pool


@dataclass
class Plan:
    """What would go to the trash, for the user to agree to. Nothing else is ever taken."""

    files: list[Checked] = field(default_factory=list)
    # By the path of each sidecar or file of edits, the paths of the files that it belongs to
    attendants: dict[str, list[str]] = field(default_factory=dict)
    staying: list[str] = field(default_factory=list)  # one line for each file that cannot go

    @property
    def paths(self) -> list[str]:
        file_paths = [checked.path for checked in self.files]
        return sorted([*file_paths, *self.attendants])

    @property
    def photo_count(self) -> int:
        return len({checked.file.photo for checked in self.files})


def _attendants_still_needed(lookout: Lookout, plan: Plan) -> set[str]:
    """The paths of the attendants that belong to a file which stays, in the folders of the plan's attendants."""
    leaving = {checked.path for checked in plan.files}
    leaving_families = {family_name(os.path.basename(path)) for path in leaving}
    needed = set[str]()
    for folder in {os.path.dirname(path) for path in plan.attendants}:
        for path, entry in lookout.entries_in(folder).items():
            if path in leaving:
                continue
            # Finding a file's edits takes several looks at the disk, so that is done only within a leaving family.
            if family_name(os.path.basename(path)) in leaving_families:
                needed.update(attendants(entry))
            else:
                needed.update(entry.sidecars)
    return needed


def plan_files(lookout: Lookout, files: Sequence[FileRow]) -> Plan:
    """The plan for trashing those of these files that may be touched, with the attendants that no other file needs."""
    allowed, refused = lookout.check(files)
    plan = Plan(staying=[str(refusal) for refusal in refused])
    for checked in allowed:
        try:
            check_not_in_other_library(os.path.dirname(checked.path))
        except PhotoorgError as error:
            plan.staying.append(f"{checked.path}: {error}.")
            continue
        plan.files.append(checked)
        for path in attendants(checked.entry):
            plan.attendants.setdefault(path, []).append(checked.path)
    for path in _attendants_still_needed(lookout, plan):
        plan.attendants.pop(path, None)
    return plan


def plan_photos(library: Library, photos: Sequence[int]) -> Plan:
    """The plan for trashing all the files of these photos."""
    files = files_of_photos(library.catalog, photos)
    with closing(Pool()) as pool:
        return plan_files(Lookout(library.catalog, pool, library.new_refresh), files)


def still_agreed(lookout: Lookout, agreed: Plan) -> Plan:
    """Check the agreed plan's files again, and return the part that still holds. Nothing new is added to it."""
    plan = plan_files(lookout, [checked.file for checked in agreed.files])
    plan.attendants = {path: owners for path, owners in plan.attendants.items() if path in agreed.attendants}
    return plan


def _journal_entries(plan: Plan) -> list[TrashedFile]:
    """The plan's files as the journal keeps them, with the attendants last, since they follow their owners."""
    ids = {checked.path: checked.file.id for checked in plan.files}
    listed = []
    for path in (*ids, *plan.attendants):
        with suppress(OSError):  # a file that has gone meanwhile, or cannot be reached, is left out
            status = os.lstat(path)
            id = ids.get(path, 0)  # an attendant has no row
            owners = plan.attendants.get(path, [])
            listed.append(TrashedFile(path, status.st_size, status.st_mtime_ns, file=id, owners=owners))
    return listed


def _move(files: list[TrashedFile], bin: Bin) -> tuple[list[TrashedFile], list[str]]:
    """Move these files to the trash. Returns those that went, and a line for each that the trash refused."""
    moved: dict[str, TrashedFile] = {}
    problems = []
    for file in files:
        if not all(owner in moved for owner in file.owners):  # a sidecar stays with its photo
            continue
        # If the library has a folder under two names, the file has already gone under its other path.
        if not os.path.lexists(file.path):
            moved[file.path] = file
            continue
        try:
            location = bin(file.path)
            moved[file.path] = file._replace(location=location)
        except OSError as error:
            problems.append(f"{file.path} could not be moved to the trash: {reason(error)}.")
    return list(moved.values()), problems


def _mark_gone(catalog: Catalog, moved: list[TrashedFile]) -> list[FileRow]:
    """Record that these files have gone, and return their rows."""
    rows = catalog.files.by_id(trashed.file for trashed in moved).values()
    catalog.set_state(rows, State.GONE)
    gone = [row._replace(state=State.GONE) for row in rows]
    catalog.read_again(gone)  # or a scan would not notice one that was put back by hand
    return gone


def _forget_thumbnails(catalog: Catalog, home: Home, files: Sequence[FileRow]) -> None:
    """Delete the thumbnails of these files, but for those that a remaining copy uses too."""
    others = catalog.files.among("sample", {file.sample for file in files})
    in_use = {other.fingerprint for other in others if other.state != State.GONE}
    for fingerprint in {file.fingerprint for file in files} - in_use:
        with suppress(OSError):
            Path(home.thumbnail(fingerprint)).unlink()


def carry_out(library: Library, plan: Plan, bin: Bin, build: Build) -> Outcome:
    """Trash the files of a plan that was just checked, and make the correction from `build`, as one step for undo.

    The step is in the journal before any file moves, so that undo works however the program ends. Thumbnails that
    no remaining file uses are deleted.
    """
    catalog = library.catalog
    listed = _journal_entries(plan)
    if not listed:
        return Outcome(name="", changed=False, problems=plan.staying)
    with catalog.db.writing(durable=True):
        correction = build(catalog)
        inverse = catalog.statements.put(correction.statements)
        step = catalog.history.add(correction.name, inverse, listed)
        settle(library, correction.name, inverse)
    moved, problems = _move(listed, bin)
    with catalog.db.writing(durable=True):
        if moved:
            catalog.history.set_trashed(step, moved)
        else:  # no file moved, so drop the step and take back its correction
            catalog.history.remove(step)
            catalog.statements.put(inverse)
        gone = _mark_gone(catalog, moved)
        settle(library, correction.name, inverse)
    _forget_thumbnails(catalog, library.home, gone)
    return Outcome(correction.name, changed=bool(moved), problems=plan.staying + problems)


def trash(library: Library, agreed: Plan, bin: Bin) -> Outcome:
    """Trash what still holds of the plan. What the user said of the photos is kept, in case they are put back."""
    with closing(Pool()) as pool:
        plan = still_agreed(Lookout(library.catalog, pool, library.new_refresh), agreed)
    name = f"Move {counted(plan.photo_count, 'photo')} to the trash"
    return carry_out(library, plan, bin, lambda _: Correction(name, statements=[]))
