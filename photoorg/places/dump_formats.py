"""The features in the rows of a GeoNames dump, or of a file from the NGA's GEOnet Names Server (GNS)."""

import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from photoorg.errors import PhotoorgError
from photoorg.geo import Position, is_on_globe
from photoorg.places.kinds import AREA_CODES, kinds, refined_code
from photoorg.places.store import Feature
from photoorg.places.tables import Row
from photoorg.places.towns import countries

# The columns of a GeoNames dump that we read, from 0
_NAME = 1
_ALTERNATE_NAMES = 3
_LATITUDE = 4
_LONGITUDE = 5
_FEATURE_CODE = 7
_COUNTRY = 8
_REGION_CODE = 10  # GeoNames' admin1
_COUNTY_CODE = 11  # admin2
_POPULATION = 14
FEWEST_GEONAMES_COLUMNS = _POPULATION + 1
_MOST_POPULATION_DIGITS = 12  # further ones are dropped, so that any number fits SQLite's integers

_GNS_COLUMNS = {  # for each field of _GnsName, its column's title in current files, and then in old ones
    "feature_id": ("ufi",),
    "name": ("full_name", "full_name_ro"),
    "name_type": ("nt",),
    "lat": ("lat_dd", "lat"),
    "lon": ("long_dd", "long"),
    "code": ("desig_cd", "dsg"),
    "countries": ("cc_ft", "cc1"),
    "ended": ("term_dt_f", "f_term_dt"),
}
_GNS_REQUIRED = ("feature_id", "name", "lat", "lon", "code")
# The types of name, the best to show first. C is conventional English; those not listed (other scripts) come last.
_GNS_NAME_TYPES = ("C", "N", "VA", "P", "D", "V")
_MOST_GNS_NAMES = 1000  # that are read of one feature


class _GnsName(NamedTuple):
    """One row of a GNS file, which has a row for each name of each feature."""

    line_number: int
    feature_id: str = ""
    name: str = ""
    name_type: str = ""
    lat: str = ""
    lon: str = ""
    code: str = ""
    countries: str = ""  # with commas between them: FIPS codes in old files, and ISO's three letters in current ones
    ended: str = ""  # the date on which the feature ceased to be, if it has


def _position(line_number: int, lat: str, lon: str) -> Position:
    """The position in two fields, which may have decimal commas. Raises PhotoorgError if they hold none."""
    with suppress(ValueError):
        position = float(lat.replace(",", ".")), float(lon.replace(",", "."))
        if is_on_globe(*position):
            return position
    raise PhotoorgError(f"line {line_number} has {lat!r}, {lon!r} where a latitude and a longitude should be")


def geonames_features(rows: Iterable[Row]) -> Iterator[Feature]:
    """Yield the features of a GeoNames dump that are of a kind that we use."""
    wanted = {*kinds(), *AREA_CODES}
    for line_number, fields in rows:
        if len(fields) < FEWEST_GEONAMES_COLUMNS:
            raise PhotoorgError(f"line {line_number} has {len(fields)} columns, and GeoNames has 19")
        name = fields[_NAME]
        if not name or fields[_FEATURE_CODE] not in wanted:
            continue
        lat, lon = _position(line_number, fields[_LATITUDE], fields[_LONGITUDE])
        aliases = fields[_ALTERNATE_NAMES].split(",") if fields[_ALTERNATE_NAMES] else []
        digits = re.sub(r"\D", "", fields[_POPULATION])
        yield Feature(
            name=name,
            lat=lat,
            lon=lon,
            code=refined_code(fields[_FEATURE_CODE], name),
            country=fields[_COUNTRY],
            region=fields[_REGION_CODE],
            county=fields[_COUNTY_CODE],
            population=int(digits[:_MOST_POPULATION_DIGITS] or 0),
            fame=len(aliases),
            aliases="\n".join(aliases),
        )


def _gns_names(header: list[str], rows: Iterable[Row]) -> Iterator[_GnsName]:
    columns = {}
    for field, titles in _GNS_COLUMNS.items():
        present = [title for title in titles if title in header]
        if present:
            columns[field] = header.index(present[0])
        elif field in _GNS_REQUIRED:
            raise PhotoorgError(f"its header has no column {titles[0].upper()}")
    for line_number, fields in rows:
        values = {field: fields[column] for field, column in columns.items() if column < len(fields)}
        yield _GnsName(line_number, **values)


def _name_rank(name: _GnsName) -> int:
    """Lower for a name that is better to show."""
    if name.name_type in _GNS_NAME_TYPES:
        return _GNS_NAME_TYPES.index(name.name_type)
    return len(_GNS_NAME_TYPES)


def _iso_codes() -> dict[str, str]:
    """Each country's two ISO letters, by its FIPS code and by its three ISO letters."""
    return {
        country[system]: code for code, country in countries().items() for system in ("fips", "iso3") if country[system]
    }


def gns_features(header: list[str], rows: Iterable[Row]) -> Iterator[Feature]:
    """Yield the features of a GNS file that still exist and are of a kind that we use. `header` is in lower case.

    A feature's rows are expected to be consecutive. If they are not, it is yielded more than once, which does no harm.
    Unlike GeoNames' features, these keep their codes as given, and include no regions or counties.
    """
    iso_codes = _iso_codes()
    for _, names in itertools.groupby(_gns_names(header, rows), key=lambda name: name.feature_id):
        main, *others = sorted(itertools.islice(names, _MOST_GNS_NAMES), key=_name_rank)
        if main.code not in kinds() or not main.name or main.ended:
            continue
        lat, lon = _position(main.line_number, main.lat, main.lon)
        country = iso_codes.get(main.countries.split(",")[0].upper(), "")
        aliases = "\n".join(other.name for other in others)
        yield Feature(main.name, lat, lon, main.code, country, fame=len(others), aliases=aliases)
