"""The folder of added gazetteers: a store (see store.py) for each GeoNames or NGA file, and the names of regions."""

import itertools
import json
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError, reason
from photoorg.places.dump_formats import FEWEST_GEONAMES_COLUMNS, geonames_features, gns_features
from photoorg.places.store import Feature, write_store
from photoorg.places.tables import Row, largest_table, read_rows

MAX_UNPACKED_BYTES = 8 * 10**9  # the whole world is 1.7 GB from GeoNames and about 4 GB from NGA
TILE_KM = 6  # the width of the tiles in these stores
NAMES_FILE = "names.json"

_STORE_PATTERN = "[!.]*.sqlite"  # the name of a store that is still being written starts with a dot
_PROGRESS_EVERY = 20_000  # features
_ROWS_TO_RECOGNISE = 5  # a file is refused if none of its first so many rows tells its kind
# How the rows of GeoNames' small tables start
_ADMIN_CODE = re.compile(r"[A-Z]{2}(\.[^.]+){1,2}")  # GB.ENG, GB.ENG.C6
_FEATURE_CODE = re.compile(r"[A-Z]\.\w+")  # S.MUS
_COUNTRY_CODE = re.compile(r"[A-Z]{2}")


def read_names(table: Path) -> dict[str, str]:
    """The names of regions and counties by their codes, such as GB.ENG; none if no table was added."""
    if not table.exists():
        return {}
    return dict(json.loads(table.read_bytes()))


def stores_in(folder: Path) -> list[Path]:
    """The newest store of each name in the folder.

    A store is NAME.TIME.sqlite. It is replaced under a new time, since Windows will not replace a file that is open.
    """
    newest = {}
    for path in sorted(folder.glob(_STORE_PATTERN)):
        name = path.stem.rpartition(".")[0] or path.stem
        newest[name] = path
    return list(newest.values())


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """Yield the file, or the largest table in it if it is an archive."""
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        member = largest_table(archive)
        if member.file_size > MAX_UNPACKED_BYTES:
            raise PhotoorgError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
        with archive.open(member) as file:
            yield file


def _add_names(table: Path, rows: Iterable[Row]) -> str:
    """Add rows of a code and a name to the table of names. Returns how many there were, in words."""
    names = {fields[0]: fields[1] for _, fields in rows if len(fields) > 1}
    with replacing(table) as draft:
        draft.write_text(json.dumps(read_names(table) | names), "utf-8")
    return f"{len(names):,} names"


def _add_features(folder: Path, name: str, features: Iterator[Feature], progress: Callable[[int], None]) -> str:
    """Write the features to a store, in place of any older one of this name. Returns how many there were, in words."""
    count = 0

    def counted() -> Iterator[Feature]:
        nonlocal count
        for feature in features:
            count += 1
            if count % _PROGRESS_EVERY == 0:
                progress(count)
            yield feature

    write_store(folder / f"{name}.{time.time_ns()}.sqlite", counted(), TILE_KM)
    for outdated in set(folder.glob(_STORE_PATTERN)) - set(stores_in(folder)):
        with suppress(OSError):  # Windows will not delete one that is open; a later import tries again
            outdated.unlink()
    return f"{count:,} places"


def _add_rows(rows: Iterator[Row], name: str, folder: Path, progress: Callable[[int], None]) -> str:
    """Tell the kind of file from its first rows, and add it. Returns what it held, in words."""
    for row in itertools.islice(rows, _ROWS_TO_RECOGNISE):
        header = [field.lower() for field in row.fields]
        if "ufi" in header:  # the title of the column of ids in NGA's files
            return _add_features(folder, f"gns-{name}", gns_features(header, rows), progress)
        first_field = row.fields[0]
        is_wide = len(row.fields) >= FEWEST_GEONAMES_COLUMNS
        from_this_row = itertools.chain([row], rows)
        if is_wide and first_field.isdigit():  # a GeoNames dump's rows start with an id
            return _add_features(folder, name, geonames_features(from_this_row), progress)
        if _ADMIN_CODE.fullmatch(first_field) and len(row.fields) > 1:
            return _add_names(folder / NAMES_FILE, from_this_row)
        if _FEATURE_CODE.fullmatch(first_field) or (is_wide and _COUNTRY_CODE.fullmatch(first_field)):
            return "nothing to add: kinds and countries are built in"
    raise PhotoorgError("it is not a GeoNames dump or table, or an NGA GNS file (tab-separated UTF-8)")


def add_file(path: Path, folder: Path, progress: Callable[[int], None] = lambda count: None) -> str:
    """Import a file into the gazetteer folder, in place of any earlier one of its name.

    Returns what it held, such as "581 places". `progress` gets the number of features so far.
    """
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r" ?\(\d+\)$", "", path.stem).upper()  # a second download is GB (1).zip
    try:
        with _opened(path) as file, closing(read_rows(file)) as rows:
            return _add_rows(rows, name, folder, progress)
    except (PhotoorgError, OSError) as error:
        cause = reason(error)
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text; save it as UTF-8"
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        cause = "the archive is damaged; download it again"
    raise PhotoorgError(f"{path.name} was not added: {cause.rstrip('.')}.")
