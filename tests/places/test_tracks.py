import numpy as np
import pytest

from photoorg.clock import DAY
from photoorg.errors import PhotoorgError
from photoorg.geo import to_points, to_positions
from photoorg.places.tracks import estimate, locate, read_gpx


def gpx(*fixes):
    points = "".join(
        f'<trkpt lat="{lat}" lon="{lon}"><ele>3</ele><time>{time}</time></trkpt>' for time, lat, lon in fixes
    )
    return f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{points}</trkseg></trk></gpx>'


def test_a_track_covers_the_time_between_its_fixes_even_across_the_date_line(tmp_path):
    path = tmp_path / "a.gpx"
    path.write_text(gpx(("1970-01-02T00:00:00Z", 10, 179.99), ("1970-01-02T01:10:00+01:00", 10, -179.99)))
    halfway = DAY + 300.0
    long_after = DAY + 5000.0
    lats, lons = to_positions(locate(read_gpx(path), np.array([halfway, long_after])))
    assert round(lats[0], 3) == 10
    assert round(abs(lons[0]), 3) == 180
    assert np.isnan(lats[1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE gpx [<!ENTITY a "b">]><gpx>&a;</gpx>', "entities"),
        ("<a>" * 500 + "</a>" * 500, "nests"),
        ("<gpx><trk>", "not valid GPX"),
        ('<gpx><rte><rtept lat="1" lon="2"/></rte></gpx>', "no track points"),
    ],
)
def test_a_bad_track_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "a.gpx").write_text(content)
    with pytest.raises(PhotoorgError, match=message):
        read_gpx(tmp_path / "a.gpx")


def test_a_position_is_estimated_from_the_same_camera_first_and_only_for_a_short_time():
    points = to_points([50, 51, np.nan, np.nan], [0.0, 0, 0, 0])
    lats, _ = to_positions(estimate(np.array([0.0, 590, 600, 9000]), points, ["A", "B", "A", "A"]))
    assert round(lats[2]) == 50
    assert np.isnan(lats[3])


def test_no_position_is_estimated_on_a_fast_train_or_in_the_hours_between_two_photos_at_home():
    def middle_latitude(instants, last_latitude):
        points = to_points([50, np.nan, last_latitude], [0.0, 0, 0])
        return to_positions(estimate(np.array(instants, float), points, ["A"] * 3))[0][1]

    assert np.isnan(middle_latitude([0, 1200, 3600], 52))
    assert round(middle_latitude([0, 30, 3600], 52), 3) == 50
    assert np.isnan(middle_latitude([0, 6000, 12000], 50))
