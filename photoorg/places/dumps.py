"""Reading gazetteer files: GeoNames dumps and tables, and NGA GNS files, old or current."""

import csv
import io
import itertools
import json
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError, reason
from photoorg.places.kinds import AREA_CODES, exact_code, kinds
from photoorg.places.store import Feature, write_store
from photoorg.places.towns import countries

MAX_UNPACKED_BYTES = 8 * 10**9  # the whole world is 1.7 GB from GeoNames and about 4 GB from NGA
MAX_LINE = 100_000
TILE_KM = 6

_GNS_COLUMNS = {
    "id": ("ufi",),
    "name": ("full_name", "full_name_ro"),
    "type": ("nt",),
    "lat": ("lat_dd", "lat"),
    "lon": ("long_dd", "long"),
    "code": ("desig_cd", "dsg"),
    "country": ("cc_ft", "cc1"),
    "ended": ("term_dt_f", "f_term_dt"),
}
_GNS_NAME_ORDER = ("C", "N", "VA", "P", "D", "V")  # conventional English first, other scripts last
_DOCUMENTS = re.compile(r"readme|disclaimer|guide|__MACOSX", re.IGNORECASE)

Rows = Iterator[tuple[int, list[str]]]


def _rows(file: IO[bytes]) -> Rows:
    """Line numbers and fields."""
    with io.TextIOWrapper(file, "utf-8-sig") as text:
        lines = iter(lambda: text.readline(MAX_LINE + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE:
                raise PhotoorgError(f"line {number} is longer than {MAX_LINE:,} characters")
            if line.strip() and not line.startswith("#"):
                # A spreadsheet quotes fields when it saves; the publishers never do.
                is_quoted = (
                    '\t"' in line and len(fields := next(csv.reader([line], "excel-tab"))) == line.count("\t") + 1
                )
                yield number, [field.strip() for field in (fields if is_quoted else line.split("\t"))]


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """The file, or the largest table in it if it is an archive."""
    if path.suffix.lower() != ".zip":
        with path.open("rb") as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        tables = [
            m for m in archive.infolist() if m.filename.lower().endswith(".txt") and not _DOCUMENTS.search(m.filename)
        ]
        if not tables:
            raise PhotoorgError("the archive holds no .txt table")
        member = max(tables, key=lambda m: m.file_size)
        if member.file_size > MAX_UNPACKED_BYTES:
            raise PhotoorgError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
        with archive.open(member) as file:
            yield file


def _position(number: int, lat: str, lon: str) -> tuple[float, float]:
    try:
        position = float(lat.replace(",", ".")), float(lon.replace(",", "."))
    except ValueError:
        position = (999, 999)
    if not (abs(position[0]) <= 90 and abs(position[1]) <= 180):
        raise PhotoorgError(f"line {number} has {lat!r}, {lon!r} where a latitude and a longitude should be")
    return position


def _geonames(rows: Rows) -> Iterator[Feature]:
    wanted = {*kinds(), *AREA_CODES}
    for number, row in rows:
        if len(row) < 15:
            raise PhotoorgError(f"line {number} has {len(row)} columns, and GeoNames has 19")
        if row[7] in wanted and row[1]:
            aliases = row[3].split(",") if row[3] else []
            people = int(re.sub(r"\D", "", row[14])[:12] or 0)
            where = *_position(number, row[4], row[5]), exact_code(row[7], row[1]), row[8], row[10], row[11]
            yield Feature(row[1], *where, people, len(aliases), aliases="\n".join(aliases))


def _gns(header: list[str], rows: Rows) -> Iterator[Feature]:
    """GNS has a row for each name. The rows of one feature stand together, or else it appears twice, harmlessly."""
    at = {key: next((header.index(n) for n in names if n in header), -1) for key, names in _GNS_COLUMNS.items()}
    if missing := [_GNS_COLUMNS[key][0] for key in ("name", "lat", "lon", "code") if at[key] < 0]:
        raise PhotoorgError(f"its header has no column {missing[0].upper()}")
    iso = {country[system]: code for code, country in countries().items() for system in ("fips", "iso3")} | {"": ""}
    records = ((n, {key: row[i] if 0 <= i < len(row) else "" for key, i in at.items()}) for n, row in rows)
    for _, group in itertools.groupby(records, lambda record: record[1]["id"]):
        (number, main), *others = sorted(
            itertools.islice(group, 1000),
            key=lambda record: (*_GNS_NAME_ORDER, record[1]["type"]).index(record[1]["type"]),
        )
        if main["code"] in kinds() and main["name"] and not main["ended"]:
            aliases = "\n".join(other["name"] for _, other in others)
            where = (
                *_position(number, main["lat"], main["lon"]),
                main["code"],
                iso.get(main["country"].split(",")[0].upper(), ""),
            )
            yield Feature(main["name"], *where, fame=len(others), aliases=aliases)


def _add_names(table: Path, names: Iterable[tuple[str, str]]) -> str:
    found = dict(names)
    with replacing(table) as draft:
        draft.write_text(json.dumps(read_names(table) | found), "utf-8")
    return f"{len(found):,} names"


def read_names(table: Path) -> dict[str, str]:
    return dict(json.loads(table.read_bytes())) if table.exists() else {}


def stores_in(folder: Path) -> list[Path]:
    """The newest of each name. One is replaced under a new name, since Windows will not replace a file that is open."""
    return list(
        {path.stem.rpartition(".")[0] or path.stem: path for path in sorted(folder.glob("[!.]*.sqlite"))}.values()
    )


def _add_features(folder: Path, name: str, features: Iterator[Feature], progress: Callable[[int], None]) -> str:
    count = 0

    def counted() -> Iterator[Feature]:
        nonlocal count
        for count, feature in enumerate(features, 1):
            if count % 20_000 == 0:
                progress(count)
            yield feature

    write_store(folder / f"{name}.{time.time_ns()}.sqlite", counted(), TILE_KM)
    for outdated in set(folder.glob("[!.]*.sqlite")) - set(stores_in(folder)):
        with suppress(OSError):
            outdated.unlink()
    return f"{count:,} places"


def _add(rows: Rows, stem: str, folder: Path, progress: Callable[[int], None]) -> str:
    """Tells the kind of file from its first rows."""
    for number, row in itertools.islice(rows, 5):
        header = [field.lower() for field in row]
        again = itertools.chain([(number, row)], rows)
        if "ufi" in header:
            return _add_features(folder, f"gns-{stem}", _gns(header, rows), progress)
        if len(row) >= 15 and row[0].isdigit():
            return _add_features(folder, stem, _geonames(again), progress)
        if re.fullmatch(r"[A-Z]{2}(\.[^.]+){1,2}", row[0]) and len(row) > 1:
            return _add_names(folder / "names.json", ((row[0], row[1]) for _, row in again if len(row) > 1))
        if re.fullmatch(r"[A-Z]\.\w+", row[0]) or (len(row) >= 15 and re.fullmatch("[A-Z]{2}", row[0])):
            return "nothing to add: kinds and countries are built in"
    raise PhotoorgError("it is not a GeoNames dump or table, or an NGA GNS file (tab-separated UTF-8)")


def add_file(path: Path, folder: Path, progress: Callable[[int], None] = lambda count: None) -> str:
    """Import a file into the gazetteer folder, in place of any earlier one of its name. Says what it held."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r" ?\(\d+\)$", "", path.stem).upper()  # a second download is GB (1).zip
    try:
        with _opened(path) as file:
            rows = _rows(file)
            try:
                return _add(rows, stem, folder, progress)
            finally:
                rows.close()  # type: ignore[attr-defined]
    except (PhotoorgError, OSError) as error:
        cause = reason(error)
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text; save it as UTF-8"
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        cause = "the archive is damaged; download it again"
    raise PhotoorgError(f"{path.name} was not added: {cause.rstrip('.')}.")
