"""Make resources/outlines.npz, the map's countries, from Natural Earth as the world-atlas package has it.

npm pack world-atlas && tar xf world-atlas-*.tgz && python -m training.build_outlines package/countries-10m.json
"""

import json
import sys
from pathlib import Path

import numpy as np

from photoorg.shipped import RESOURCES


def rings(topology: dict) -> list[np.ndarray]:
    """Outer rings in degrees, the largest first so that enclaves are drawn over their hosts."""
    arcs = [
        np.cumsum(arc, 0) * topology["transform"]["scale"] + topology["transform"]["translate"]
        for arc in topology["arcs"]
    ]
    found = []
    for country in topology["objects"]["countries"]["geometries"]:
        for polygon in country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]:
            for outline in polygon[:1] if country["properties"]["name"] != "Antarctica" else polygon:
                ring = np.vstack([arcs[n] if n >= 0 else arcs[~n][::-1] for n in outline])
                ring[:, 0] = np.unwrap(ring[:, 0], period=360)
                if abs(ring[0, 0] - ring[-1, 0]) > 180:  # it goes round the pole
                    ring = np.vstack([ring, [ring[-1, 0], -90], [ring[0, 0], -90]])
                shifts = [
                    shift
                    for shift in (-360, 0, 360)
                    if ring[:, 0].min() + shift < 180 and ring[:, 0].max() + shift > -180
                ]
                found += [ring + np.array([shift, 0]) for shift in shifts]
    return sorted(found, key=lambda ring: -np.ptp(ring, axis=0).prod())


if __name__ == "__main__":
    outlines = rings(json.loads(Path(sys.argv[1]).read_text()))
    steps = np.diff(np.round(np.vstack(outlines) * 250).astype(np.int32), axis=0, prepend=0).astype(
        np.int32
    )  # 1/250 degree
    np.savez_compressed(RESOURCES / "outlines.npz", steps=steps.T.copy(), lengths=[len(ring) for ring in outlines])
