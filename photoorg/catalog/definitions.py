"""A second copy of the tables' definitions. One flipped bit can rename a column, and SQLite's own checks pass it."""

import sqlite3

_ALL = "SELECT hex(sql) AS definition FROM sqlite_master WHERE sql IS NOT NULL"
KEEP = f"INSERT OR REPLACE INTO meta SELECT 'definitions', json_group_array(definition) FROM ({_ALL})"
_CHANGED = f"SELECT kept.value FROM meta, json_each(meta.value) AS kept WHERE meta.key = 'definitions' EXCEPT {_ALL}"


def are_intact(connection: sqlite3.Connection) -> bool:
    """Raises sqlite3.Error where that cannot be told, as when the catalog is locked."""
    try:
        return connection.execute(_CHANGED).fetchone() is None
    except UnicodeDecodeError:  # SQLite's message quotes the damaged text
        return False
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
            raise
        return False
