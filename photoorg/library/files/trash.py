"""Moving files to the system's trash: the one thing that touches originals. It is a step that undo takes back."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from photoorg.catalog.history import TrashedFile
from photoorg.catalog.rows import FileRow, State
from photoorg.errors import PhotoorgError, reason
from photoorg.library.corrections import Correction
from photoorg.library.corrections.journal import Build, Outcome, settle
from photoorg.library.files.bins import Bin
from photoorg.library.files.lookout import Checked, Lookout
from photoorg.library.library import Library
from photoorg.media.attendants import attendants
from photoorg.media.companions import family_name
from photoorg.media.other_libraries import check_not_anothers
from photoorg.text import counted
from photoorg.workers import Pool


@dataclass
class Plan:
    """What would go to the trash, for the user to agree to. Nothing else is ever taken."""

    files: list[Checked] = field(default_factory=list)
    attendants: dict[str, list[str]] = field(default_factory=dict)  # by path, the files that each belongs to
    staying: list[str] = field(default_factory=list)  # one line for each file that cannot go

    @property
    def paths(self) -> list[str]:
        return sorted([*(checked.path for checked in self.files), *self.attendants])

    @property
    def photo_count(self) -> int:
        return len({checked.file.photo for checked in self.files})


def plan_files(lookout: Lookout, files: Sequence[FileRow]) -> Plan:
    checked, refused = lookout.check(files)
    plan = Plan(staying=[str(each) for each in refused])
    for each in checked:
        try:
            check_not_anothers(os.path.dirname(each.path))
        except PhotoorgError as error:
            plan.staying.append(f"{each.path}: {error}.")
            continue
        plan.files.append(each)
        for path in attendants(each.entry):
            plan.attendants.setdefault(path, []).append(each.path)
    leaving = {each.path for each in plan.files}
    families = {family_name(os.path.basename(path)) for path in leaving}
    for folder in {os.path.dirname(path) for path in plan.attendants}:
        for path, entry in lookout.entries_in(folder).items():
            if path not in leaving:
                is_kin = family_name(os.path.basename(path)) in families
                for shared in attendants(entry) if is_kin else entry.sidecars:
                    plan.attendants.pop(shared, None)
    return plan


def plan_photos(library: Library, photos: Sequence[int]) -> Plan:
    """For all the files of these photos."""
    files = [file for file in library.catalog.files.among("photo", photos) if file.state != State.GONE]
    with closing(Pool()) as pool:
        return plan_files(Lookout(library, pool), files)


def still_agreed(lookout: Lookout, agreed: Plan) -> Plan:
    """The part of the plan that still holds, now that the user has answered."""
    plan = plan_files(lookout, [checked.file for checked in agreed.files])
    plan.attendants = {path: owners for path, owners in plan.attendants.items() if path in agreed.attendants}
    return plan


def _listed(plan: Plan) -> list[TrashedFile]:
    """The plan's files as the journal keeps them, the photos' own first."""
    ids = {checked.path: checked.file.id for checked in plan.files}
    listed = []
    for path in (*ids, *plan.attendants):
        with suppress(OSError):
            status = os.lstat(path)
            owners = plan.attendants.get(path, [])
            listed.append(TrashedFile(path, status.st_size, status.st_mtime_ns, ids.get(path, 0), owners))
    return listed


def _move(files: list[TrashedFile], bin: Bin) -> tuple[list[TrashedFile], list[str]]:
    """Returns the files that went, and what kept the others."""
    moved: dict[str, TrashedFile] = {}
    problems = []
    for file in files:
        if not all(owner in moved for owner in file.owners):
            continue
        try:
            # A folder that the library has under two names lists a file twice.
            moved[file.path] = file._replace(location=bin(file.path)) if os.path.lexists(file.path) else file
        except OSError as error:
            problems.append(f"{file.path} could not be moved to the trash: {reason(error)}.")
    return list(moved.values()), problems


def _forget_thumbnails(library: Library, files: Sequence[FileRow]) -> None:
    others = library.catalog.files.among("sample", {file.sample for file in files})
    in_use = {other.fingerprint for other in others if other.state != State.GONE}
    for fingerprint in {file.fingerprint for file in files} - in_use:
        with suppress(OSError):
            Path(library.home.thumbnail(fingerprint)).unlink()


def carry_out(library: Library, plan: Plan, bin: Bin, build: Build) -> Outcome:
    """Trash the files of a plan that was just checked, in one step with the correction that `build` makes.

    The step is in the journal before any file moves, so that undo works however the program ends.
    """
    catalog, listed = library.catalog, _listed(plan)
    if not listed:
        return Outcome("", changed=False, problems=plan.staying)
    with catalog.db.writing(durable=True):
        correction = build(catalog)
        inverse = catalog.statements.put(correction.statements)
        step = catalog.history.add(correction.name, inverse, listed)
        settle(library, correction.name, inverse)
    moved, problems = _move(listed, bin)
    with catalog.db.writing(durable=True):
        if moved:
            catalog.history.set_trashed(step, moved)
        else:
            catalog.history.remove(step)
            catalog.statements.put(inverse)
        gone = [file._replace(state=State.GONE) for file in catalog.files.by_id(each.file for each in moved).values()]
        catalog.set_state(catalog.files.by_id(file.id for file in gone).values(), State.GONE)
        catalog.read_again(gone)  # or a scan would not notice one that was put back by hand
        settle(library, correction.name, inverse)
    _forget_thumbnails(library, gone)
    return Outcome(correction.name, changed=bool(moved), problems=plan.staying + problems)


def trash(library: Library, agreed: Plan, bin: Bin) -> Outcome:
    """What the user said of the photos is kept, for if they are put back."""
    with closing(Pool()) as pool:
        plan = still_agreed(Lookout(library, pool), agreed)
    name = f"Move {counted(plan.photo_count, 'photo')} to the trash"
    return carry_out(library, plan, bin, lambda _: Correction(name, []))
