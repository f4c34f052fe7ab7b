"""Writing XMP sidecars beside the photos. The photos themselves are never written."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import facts_of, plain_facts
from photoorg.errors import PhotoorgError, reason
from photoorg.indexing.reading.adopting import is_anothers
from photoorg.library.files.changes import changes_of
from photoorg.library.files.lookout import OFFLINE, Checked, Lookout
from photoorg.library.files.report import Progress, Report
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.media.metadata.sidecar import Changes, own_sidecar, write_sidecar
from photoorg.media.other_libraries import check_not_anothers
from photoorg.media.walk import Entry
from photoorg.media.words import Word
from photoorg.workers import Pool

_PHOTOS, _FILES = 500, 50  # in a batch of the catalog's, and of a worker's


def changes_for_file(catalog: Catalog, checked: Checked, changes: Changes) -> Changes:
    """The photo's changes, for the sidecar of one of its files."""
    return replace(changes, is_anothers=is_anothers(catalog, checked.file.photo, checked.facts))


class _Job(NamedTuple):
    file: int
    entry: Entry
    changes: Changes


def _write(job: _Job) -> tuple[Word, ...] | str | None:
    """In a worker. Returns the words now in the sidecar, or what went wrong; None if it had nothing new."""
    try:
        check_not_anothers(own_sidecar(job.entry) or os.path.dirname(job.entry.path))
        return write_sidecar(job.entry, job.changes)
    except (PhotoorgError, OSError) as error:
        return reason(error)


def _jobs(catalog: Catalog, lookout: Lookout, ids: Sequence[int], report: Report) -> Iterator[_Job]:
    for batch in in_batches(ids, _PHOTOS):
        checked, refused = lookout.check_photos(batch)
        report.problems += [str(each) for each in refused if each.cause != OFFLINE]
        changes = changes_of(catalog, list(browse.photos(catalog, batch)))
        for each in checked:
            if each.file.photo in changes:
                yield _Job(each.file.id, each.entry, changes_for_file(catalog, each, changes[each.file.photo]))


def _remember(catalog: Catalog, words: dict[int, tuple[Word, ...]]) -> None:
    """Note what these files' sidecars now hold, so that another program's next change can be told from ours."""
    with catalog.db.writing():
        files = catalog.files.by_id(words).values()
        facts = {file.id: facts_of(file)._replace(words=words[file.id], writer="", written_for=None) for file in files}
        catalog.files.save(file._replace(facts=plain_facts(facts[file.id])) for file in files)


def write_sidecars(library: Library, ids: Sequence[int], progress: Progress = lambda done, total: None) -> Report:
    """Beside each file of these photos that is within reach. The report counts the sidecars that changed."""
    report, done = Report(), 0
    with closing(Pool()) as pool:
        jobs = _jobs(library.catalog, Lookout(library, pool), ids, report)
        for batch in pool.map(_write, jobs, _FILES, ahead=4, may_hang=False):
            written = {}
            for job, result in batch:
                if isinstance(result, tuple):
                    written[job.file] = result
                elif result is not None:
                    report.problems.append(f"{job.entry.path}: {result}.")
            if written:
                _remember(library.catalog, written)
            report.count += len(written)
            done += len(batch)
            progress(min(done, len(ids)), len(ids))
    return report
