"""Runs under the old Python that pystruct needs: models in as JSON, its best labellings out.

Node 0 is the event's label, and each photo has a binary node for each scene. pystruct wants one number of states
for all nodes, so the states that a node does not have are ruled out.
"""

import json
import sys
import time

import numpy as np
from pystruct.inference import inference_dispatch


def solve(model):
    event, scene, compatibility = (np.array(model[name]) for name in ("event", "scene", "compatibility"))
    photos, scenes = scene.shape
    states = max(len(event), 2)
    unary = np.full((1 + scene.size, states), -1e4)
    unary[0, : len(event)] = event
    unary[1:, 0] = 0
    unary[1:, 1] = scene.ravel()
    edges = []
    pairwise = []
    for photo, k in np.ndindex(photos, scenes):
        node = 1 + photo * scenes + k
        table = np.zeros((states, states))
        table[: len(event), 1] = compatibility[:, k]
        edges.append((0, node))
        pairwise.append(table)
        if photo:
            edges.append((node - scenes, node))
            pairwise.append(model["closeness"][photo - 1][k] * np.eye(states))
    started = time.perf_counter()
    best = inference_dispatch(unary, np.array(pairwise), np.array(edges), ("ad3", {"branch_and_bound": True}))
    seconds = time.perf_counter() - started
    return {"label": int(best[0]), "scenes": "".join(map(str, best[1:])), "seconds": seconds}


if __name__ == "__main__":
    json.dump([solve(model) for model in json.load(sys.stdin)], sys.stdout)
