"""Writing XMP sidecars beside the photos. The photos themselves are never written."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from photoorg.batches import in_batches
from photoorg.errors import PhotoorgError, reason
from photoorg.library import browse
from photoorg.library.files.changes import changes_of
from photoorg.library.files.lookout import OFFLINE, Checked, Lookout
from photoorg.library.files.report import Progress, Report
from photoorg.library.library import Library
from photoorg.library.pipeline.adopting import is_anothers
from photoorg.library.pipeline.jobs import Job
from photoorg.library.workers import Pool
from photoorg.media.facts import Reading
from photoorg.media.other_libraries import check_not_anothers
from photoorg.media.read import read_file
from photoorg.media.sidecar import Changes, own_sidecar, write_sidecar

_PHOTOS, _FILES = 500, 50  # in a batch of the catalog's, and of a worker's


def changes_for_file(library: Library, checked: Checked, changes: Changes) -> Changes:
    """The photo's changes, for the sidecar of one of its files."""
    return replace(changes, is_anothers=is_anothers(library.catalog, checked.file.photo, checked.facts))


def _write(job: tuple[Checked, Changes]) -> Reading | str | None:
    """In a worker. Returns what the file says with its new sidecar, or what went wrong; None if it had nothing new."""
    checked, changes = job
    entry = checked.entry
    try:
        check_not_anothers(entry.path, own_sidecar(entry) or entry.path)
        if not write_sidecar(entry, changes):
            return None
    except (PhotoorgError, OSError) as error:
        return reason(error)
    sidecars = dict.fromkeys(filter(None, [own_sidecar(entry), *entry.sidecars]))
    return read_file(entry._replace(sidecars=tuple(sidecars)))


def _write_batch(library: Library, pool: Pool, lookout: Lookout, ids: Sequence[int], report: Report) -> None:
    checked, refused = lookout.check_photos(ids)
    report.problems += [str(each) for each in refused if each.cause != OFFLINE]
    changes = changes_of(library, list(browse.photos(library, ids)))
    known = (each for each in checked if each.file.photo in changes)
    jobs = [(each, changes_for_file(library, each, changes[each.file.photo])) for each in known]
    written = []
    for batch in pool.map(_write, jobs, _FILES, may_hang=False):
        for (each, _), result in batch:
            if isinstance(result, Reading):
                report.count += 1
                if result.signature.is_unchanged_from(each.file.signature):
                    written.append((each.file, Job(each.file.directory, each.entry), result))
            elif result is not None:
                report.problems.append(f"{each.path}: {result}.")
    lookout.record(written)  # so that a later change by another program can be told from ours


def write_sidecars(library: Library, ids: Sequence[int], progress: Progress = lambda done, total: None) -> Report:
    """Beside each file of these photos that is within reach. The report counts the sidecars that changed."""
    report, done = Report(), 0
    with closing(Pool()) as pool:
        lookout = Lookout(library, pool)
        for batch in in_batches(ids, _PHOTOS):
            _write_batch(library, pool, lookout, batch, report)
            done += len(batch)
            progress(done, len(ids))
    return report
