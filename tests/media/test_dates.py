import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import Precision, iso_text, to_datetime
from photoorg.media import dates
from photoorg.media.facts import DateSource


def text(stamp):
    """As much of the stamp's date as is known; None for no stamp."""
    if stamp is None:
        return None
    return iso_text(to_datetime(stamp.clock), stamp.precision)


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("IMG_20190607_081530.jpg", "2019-06-07 08:15:30"),
        ("20190607_081530(0).jpg", "2019-06-07 08:15:30"),
        ("IMG20190607081530.jpg", "2019-06-07 08:15:30"),
        ("Screenshot 2019-05-21 at 10.45.52.png", "2019-05-21 10:45:52"),
        ("Screenshot from 2019-05-21 10-45-52.png", "2019-05-21 10:45:52"),
        ("Screenshot 2023-05-21 at 9.45.52\u202fPM.png", "2023-05-21 21:45:52"),
        ("Bildschirmfoto 2019-05-21 um 10.45.52.png", "2019-05-21 10:45:52"),
        ("WhatsApp Image 2020-01-02 at 12.05.06 AM.jpeg", "2020-01-02 00:05:06"),
        ("2014-08-01 12.06.00.jpg", "2014-08-01 12:06:00"),
        ("signal-2021-03-04-101112.jpg", "2021-03-04 10:11:12"),
        ("photo_2021-03-04_10-11-12.jpg", "2021-03-04 10:11:12"),
        ("IMG-20180304-WA0007.jpg", "2018-03-04"),
        ("Party 14 September 2019.jpg", "2019-09-14"),
        ("Party 14 \u017feptember 2019.jpg", "2019-09-14"),  # a long s, which matches an s when case is ignored
        ("Oma 24.12.1998.jpg", "1998-12-24"),
        ("IMG_2019.jpg", None),
        ("8691653629.jpg", None),
        ("1020190607081530999.jpg", None),
        ("IMG_20190231_081530.jpg", None),
        ("01-02-2024.jpg", None),  # which is the month?
    ],
)
def test_dates_in_file_names(name, taken):
    assert text(dates.from_name(name)) == taken


@pytest.mark.parametrize(
    "name", ["PXL_20231006_063000139.jpg", "20231006_063000139_iOS.jpg", "FB_IMG_1696573800000.jpg"]
)
def test_some_names_are_in_utc(name):
    stamp = dates.from_name(name)
    assert (text(stamp), stamp.is_utc) == ("2023-10-06 06:30:00", True)


@pytest.mark.parametrize(
    ("path", "taken"),
    [
        ("Pictures/2019-06-07 Rome", "2019-06-07"),
        ("2019/06/07", "2019-06-07"),
        ("Scans/June 1987", "1987-06"),
        ("Summer 1975/roll 3", "1975"),
        ("Pictures/Backup 2021-04-05", None),
        ("DCIM/100CANON", None),
    ],
)
def test_dates_in_folder_names(path, taken):
    assert text(dates.from_folders(tuple(path.split("/")))) == taken


@pytest.mark.parametrize(
    "tag",
    [
        "0000:00:00 00:00:00",
        "    :  :     :  :  ",
        "1970:01:01 00:00:09",
        "1904-01-01T00:00:00Z",
        "2000:01:01 00:00:00",
        "2002:12:08 12:00:00",
        "2199:01:01 10:00:00",
        "1601:06:06 16:39:33",
    ],
)
def test_placeholders_are_no_dates(tag):
    assert dates.from_tag(tag, DateSource.EXIF) is None


def test_a_tag_keeps_its_offset_and_its_precision():
    assert dates.from_tag("2016-07-01T23:30:00.12-03:30", DateSource.SIDECAR).offset == -12600
    assert dates.from_tag("1987-06", DateSource.SIDECAR).precision == Precision.MONTH


def test_a_clip_in_utc_takes_its_zone_from_its_name():
    tagged = dates.from_tag("2024-01-28T09:54:50Z", DateSource.VIDEO)
    stamp = dates.best([tagged, dates.from_name("VID_20240128_185420.mp4")])
    assert (text(stamp), stamp.offset, stamp.is_utc) == ("2024-01-28 18:54:50", 9 * 3600, False)


@given(st.text("0123456789-_:. TZ+apm", max_size=30))
def test_no_text_is_an_error(anything):
    for stamp in dates.from_name(anything), dates.from_tag(anything, DateSource.EXIF), dates.from_folders((anything,)):
        assert stamp is None or 1826 <= to_datetime(stamp.clock).year < 2100
