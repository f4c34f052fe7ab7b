"""How good a cover each photo of an event would make."""

from enum import IntEnum

import numpy as np

from photoorg.arrays import Floats, Mask, sigmoid
from photoorg.labels.weights import shipped_weights

# Where being typical of the event counts for up to 1
_CHARM_WEIGHT = 15
_FLAW_PENALTY = 2


class Flaw(IntEnum):
    """What spoils a cover. The model of each is fitted on photos that were spoiled on purpose."""

    NOT_UPRIGHT = 0
    BLURRED = 1
    HEADS_CUT_OFF = 2


def flaws(vectors: Floats) -> Floats:
    """How likely each photo is to have each `Flaw`, as photos by flaws."""
    weights = shipped_weights().flaws
    return sigmoid(vectors @ weights[:-1] + weights[-1])


def appeal(vectors: Floats, shows_the_day: Floats, is_rotated: Mask) -> Floats:
    """For each photo, a number that is higher for a better cover.

    `shows_the_day` is how likely each is to show the event's label or subject. `is_rotated` says which the user has
    turned: an embedding is of the photo as it was before, and the user is taken to have put it upright.
    """
    flawed = flaws(vectors)
    flawed[is_rotated, Flaw.NOT_UPRIGHT] = 0
    likeness_to_the_rest = vectors @ vectors.mean(axis=0)
    charm = vectors @ shipped_weights().charm
    return np.asarray(shows_the_day + likeness_to_the_rest + _CHARM_WEIGHT * charm - _FLAW_PENALTY * flawed.sum(axis=1))
