"""After a restore: saying again, from the log, all that the user has said."""

from photoorg.catalog import backups, stale
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.fields import Statements, Subject, parse_statement
from photoorg.catalog.rows import FileRow, State


def finish_restoring(catalog: Catalog) -> str:
    """Says what happened, if a restore was under way."""
    marker = backups.replay_marker(catalog.db.path)
    if not marker.exists():
        return ""
    statements, fingerprints = Statements(), dict[int, int]()
    for said, photos in backups.read_log(catalog.db.path):
        statements += map(parse_statement, said)
        fingerprints |= dict(photos)
    with catalog.db.writing(durable=True):
        catalog.said.put(statements, is_logged=False)
        catalog.history.clear()
        # A photo that is newer than the backup waits, as a file that has gone, for indexing to find its content.
        newer = sorted(set(fingerprints) - set(catalog.photos.by_id(fingerprints)))
        first = catalog.files.next_id()
        catalog.files.save(
            FileRow(first + n, 0, b"", b"", 0, fingerprints[id], id, State.GONE, "{}", sample=fingerprints[id])
            for n, id in enumerate(newer)
        )
        catalog.todo.add(stale.PHOTO, fingerprints)
        catalog.todo.add(
            stale.EVENT, {statement.id for statement in statements if statement.field.subject == Subject.EVENT}
        )
        catalog.todo.add(stale.LESSONS)
        catalog.remember("gazetteer", None)  # so that places are named again, the user's own among them
    message = marker.read_text("utf-8")
    marker.unlink(missing_ok=True)
    return message
