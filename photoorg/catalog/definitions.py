"""Detecting damage to the tables' definitions, by comparing them with a copy that each migration saves in `meta`.

One flipped bit can rename a column, and SQLite's own checks would not notice.
"""

import sqlite3

_CURRENT = "SELECT hex(sql) AS definition FROM sqlite_master WHERE sql IS NOT NULL"
SAVE_COPY = f"INSERT OR REPLACE INTO meta SELECT 'definitions', json_group_array(definition) FROM ({_CURRENT})"
_SAVED = "SELECT saved.value FROM meta, json_each(meta.value) AS saved WHERE meta.key = 'definitions'"
_CHANGED = f"{_SAVED} EXCEPT {_CURRENT}"


def are_intact(connection: sqlite3.Connection) -> bool:
    """Whether every definition still agrees with its copy.

    Raises sqlite3.Error if the check cannot be made, as when the catalog is locked.
    """
    try:
        return connection.execute(_CHANGED).fetchone() is None
    except UnicodeDecodeError:  # SQLite's error message quotes the damaged text, which is not UTF-8
        return False
    except sqlite3.OperationalError as error:
        # Python's own error for a value that is not UTF-8 has no code, and means damage too.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if code == sqlite3.SQLITE_ERROR:  # such as "no such column": the damage is in what the query itself uses
            return False
        raise
