"""Writing XMP sidecars beside the photos. The photos themselves are never written."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from photoorg.batches import in_batches
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import FileRow, facts_of, plain_facts
from photoorg.errors import PhotoorgError, reason
from photoorg.indexing.reading.adopting import is_for_another_photo
from photoorg.library.files.changes import changes_of
from photoorg.library.files.lookout import OFFLINE, Checked, Lookout
from photoorg.library.files.report import Progress, Report
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.media.metadata.sidecar import Changes, own_sidecar, write_sidecar
from photoorg.media.other_libraries import check_not_in_other_library
from photoorg.media.walk import Entry
from photoorg.media.words import Word
from photoorg.workers import Pool

_PHOTOS_PER_QUERY = 500
_FILES_PER_BATCH = 50  # that a worker writes at a time
_BATCHES_AHEAD = 4  # queued for each worker


def changes_for_file(catalog: Catalog, checked: Checked, changes: Changes) -> Changes:
    """The photo's changes for one of its files, marked if that file's sidecar was written for another photo."""
    return replace(changes, is_for_another_photo=is_for_another_photo(catalog, checked.file.photo, checked.facts))


class _Job(NamedTuple):
    file: int  # its row's id
    entry: Entry
    changes: Changes


def _write(job: _Job) -> tuple[Word, ...] | str | None:
    """Write one sidecar, in a worker. Returns the words now in it, or what went wrong; None if it had nothing new."""
    try:
        check_not_in_other_library(own_sidecar(job.entry) or os.path.dirname(job.entry.path))
        return write_sidecar(job.entry, job.changes)
    except (PhotoorgError, OSError) as error:
        return reason(error)


def _jobs(catalog: Catalog, lookout: Lookout, ids: Sequence[int], report: Report) -> Iterator[_Job]:
    """Yield a job for each file of these photos that may be touched. The others go into the report, unless offline."""
    for batch in in_batches(ids, _PHOTOS_PER_QUERY):
        files, refused = lookout.check_photos(batch)
        report.problems += [str(refusal) for refusal in refused if refusal.cause != OFFLINE]
        changes_by_photo = changes_of(catalog, list(browse.photos(catalog, batch)))
        for checked in files:
            changes = changes_by_photo.get(checked.file.photo)
            if changes is not None:
                yield _Job(checked.file.id, checked.entry, changes_for_file(catalog, checked, changes))


def _with_words(file: FileRow, words: tuple[Word, ...]) -> FileRow:
    """The file's row, once we have written its sidecar with these words."""
    # `writer` and `written_for` described the sidecar as it was before.
    facts = facts_of(file)._replace(words=words, writer="", written_for=None)
    return file._replace(facts=plain_facts(facts))


def _record_written_words(catalog: Catalog, words_by_file: dict[int, tuple[Word, ...]]) -> None:
    """Note what these files' sidecars now hold, so that another program's next change can be told from ours."""
    with catalog.db.writing():
        files = catalog.files.by_id(words_by_file).values()
        catalog.files.save([_with_words(file, words_by_file[file.id]) for file in files])


def write_sidecars(library: Library, ids: Sequence[int], progress: Progress = lambda done, total: None) -> Report:
    """Write a sidecar beside each file of these photos that is within reach. The report counts those that changed."""
    report = Report()
    done = 0
    with closing(Pool()) as pool:
        lookout = Lookout(library.catalog, pool, library.new_refresh)
        jobs = _jobs(library.catalog, lookout, ids, report)
        for batch in pool.map(_write, jobs, _FILES_PER_BATCH, ahead=_BATCHES_AHEAD, may_hang=False):
            written = {}
            for job, result in batch:
                if isinstance(result, tuple):  # the words that were written
                    written[job.file] = result
                elif result is not None:  # what went wrong, which may be that the worker died
                    report.problems.append(f"{job.entry.path}: {result}.")
            if written:
                _record_written_words(library.catalog, written)
            report.count += len(written)
            done += len(batch)
            progress(min(done, len(ids)), len(ids))  # `done` counts files, of which a photo may have several
    return report
