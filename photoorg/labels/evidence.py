"""What speaks for each label of an event, apart from its scenes: equation 6, with season, hour and kind of place.

A label's share is the part of the event's photos that look like it.
"""

from collections.abc import Sequence

import numpy as np

from photoorg.arrays import Floats
from photoorg.labels import context, vocabulary
from photoorg.labels.weights import shipped_weights

_LEAST_SHARE = 0.01  # is added to each share, so that its logarithm stays finite
# In a small event a label needs a larger share than its usual one:
# needed = usual + (1 - usual) * _LONE_PHOTO_DOUBT / photos ** _DOUBT_DECAY
_LONE_PHOTO_DOUBT = 0.75
_DOUBT_DECAY = 1.5


def features(ids: Sequence[str], shares: Floats, photo_count: int, occasion: context.Occasion) -> Floats:
    """The numbers that the fitted weights multiply, as labels by features.

    They are: log(the label's share / the share that it needs), 1, whether it is a general label, and each `Reason`.
    """
    labels = [vocabulary.event_label(id) for id in ids]
    usual_shares = np.array([label.share for label in labels])
    # A lone snapshot is not an occasion unless it plainly shows one.
    needed_shares = usual_shares + (1 - usual_shares) * _LONE_PHOTO_DOUBT / max(photo_count, 1) ** _DOUBT_DECAY
    reasons = [context.reasons(label, occasion) for label in labels]
    return np.column_stack(
        [
            np.log((shares + _LEAST_SHARE) / needed_shares),
            np.ones(len(labels)),
            [label.is_general for label in labels],
            [[reason in of_label for reason in context.Reason] for of_label in reasons],
        ]
    )


def evidence(ids: Sequence[str], shares: Floats, photo_count: int, occasion: context.Occasion) -> Floats:
    """Each label's logit, where having no label has zero. Our own labels come first in `ids`, in their order."""
    weights = shipped_weights()
    logits: Floats = features(ids, shares, photo_count, occasion) @ weights.evidence
    logits[: len(weights.biases)] += weights.biases
    return logits
