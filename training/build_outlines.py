"""Make resources/outlines.npz, the map's countries, from Natural Earth as the world-atlas package has it.

npm pack world-atlas && tar xf world-atlas-*.tgz && python -m training.build_outlines package/countries-10m.json
"""

import json
import sys
from pathlib import Path

import numpy as np

from photoorg.shipped import RESOURCES

STEPS_A_DEGREE = 250


def _outlines(country: dict) -> list[list[int]]:
    """The country's outer rings, each as the numbers of its arcs. Of Antarctica's, the inner ones too."""
    polygons = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
    if country["properties"]["name"] == "Antarctica":
        return [outline for polygon in polygons for outline in polygon]
    return [polygon[0] for polygon in polygons if polygon]


def _ring(outline: list[int], arcs: list[np.ndarray]) -> np.ndarray:
    """Longitudes and latitudes, with no jump at the date line. In TopoJSON, ~n is arc n backwards."""
    ring = np.vstack([arcs[number] if number >= 0 else arcs[~number][::-1] for number in outline])
    ring[:, 0] = np.unwrap(ring[:, 0], period=360)
    if abs(ring[0, 0] - ring[-1, 0]) > 180:  # it goes round the pole
        ring = np.vstack([ring, [ring[-1, 0], -90], [ring[0, 0], -90]])
    return ring


def rings(topology: dict) -> list[np.ndarray]:
    """Outer rings in degrees, the largest first so that enclaves are drawn over their hosts."""
    transform = topology["transform"]
    arcs = [np.cumsum(arc, 0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
    found = []
    for country in topology["objects"]["countries"]["geometries"]:
        for outline in _outlines(country):
            ring = _ring(outline, arcs)
            for shift in (-360, 0, 360):  # one that crosses the date line is drawn on both sides
                if ring[:, 0].min() + shift < 180 and ring[:, 0].max() + shift > -180:
                    found.append(ring + np.array([shift, 0]))
    return sorted(found, key=lambda ring: -np.ptp(ring, axis=0).prod())


if __name__ == "__main__":
    outlines = rings(json.loads(Path(sys.argv[1]).read_text()))
    points = np.round(np.vstack(outlines) * STEPS_A_DEGREE).astype(np.int32)
    steps = np.diff(points, axis=0, prepend=0).astype(np.int32)
    np.savez_compressed(RESOURCES / "outlines.npz", steps=steps.T.copy(), lengths=[len(ring) for ring in outlines])
