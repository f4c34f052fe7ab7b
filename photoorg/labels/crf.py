"""Exact inference in the joint model of one event's label and its photos' scenes (equations 1-6, section VII).

    score(e, s) = event[e] + sum(scene[i, k] * s[i, k]) + sum(compatibility[e, k] * s[i, k])
                + sum(closeness[i, k] * (s[i, k] == s[i + 1, k]))

Here e is the event's label, and s[i, k] is 1 if photo i has scene k, or else 0. The four arrays are the `Potentials`.

Given the label e, each scene k is a chain of binary variables, whose messages are single numbers: how much better
"present" is than "absent". All chains advance together, so the cost is linear in the number of photos.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, log_sum_exp, sigmoid

CLAMP = 200.0  # evidence that nothing else in the model can outweigh


@dataclass(frozen=True)
class Potentials:
    """The terms of the score above, in logits."""

    event: Floats  # labels; -inf rules one out
    scene: Floats  # photos by scenes
    closeness: Floats  # (photos - 1) by scenes, never negative
    compatibility: Floats  # labels by scenes


@dataclass(frozen=True)
class _Chains:
    """The distinct chains: labels that are equally compatible with a scene share one."""

    evidence: Floats  # photos by chains: the scene's logit plus its compatibility with the label
    closeness: Floats  # (photos - 1) by chains
    index: Ints  # labels by scenes: which chain is theirs

    @classmethod
    def of(cls, model: Potentials) -> "_Chains":
        is_possible = np.isfinite(model.event)
        compatibility = np.where(is_possible[:, None], model.compatibility, 0)  # ruled-out labels then share chains
        scenes, compatibilities, index = _distinct_in_columns(compatibility)
        evidence = model.scene.take(scenes, axis=1) + compatibilities
        return cls(evidence, model.closeness.take(scenes, axis=1), index)

    def sum_by_label(self, scores: Floats) -> Floats:
        """For each label, the sum of its chains' scores."""
        sums: Floats = scores[self.index].sum(axis=1)
        return sums


def _distinct_in_columns(table: Floats) -> tuple[Ints, Floats, Ints]:
    """The columns and the values of a table's distinct (column, value) pairs, and each cell's index among them."""
    # A pair is held as one complex number, since np.unique is far slower on rows than on numbers.
    cells = np.arange(table.shape[1]) + 1j * table
    pairs, index = np.unique(cells, return_inverse=True)
    return pairs.real.astype(int), pairs.imag, index.reshape(table.shape)


def _leads(chains: _Chains) -> Floats:
    """Viterbi's forward pass, as photos by chains.

    A photo's lead is the best score up to it with the scene present there, less the best with the scene absent.
    """
    leads = chains.evidence.copy()
    # Each row is a view into `leads`, so a step sees what the step before it added.
    for (lead, next_lead), lower, upper in zip(pairwise(leads), -chains.closeness, chains.closeness, strict=True):
        # A photo passes on no more of its lead than it costs the next one to differ. np.clip is slower.
        next_lead += np.minimum(np.maximum(lead, lower), upper)
    return leads


def _backtrack(leads: Floats, closeness: Floats) -> Mask:
    """Viterbi's backward pass for one label's chains: which photo has which scene.

    A photo whose lead outweighs its closeness to the next decides for itself, as does the last: it has the scene if
    its lead is positive. Any other photo copies the next one that decides.
    """
    photo_count = len(leads)
    decides = np.ones(leads.shape, bool)
    decides[:-1] = np.abs(leads[:-1]) >= closeness
    # Each deciding photo's row number, and a larger number for the rest. The least from a row on is the next decider.
    deciding_rows = np.where(decides, np.arange(photo_count)[:, None], photo_count)
    next_deciding_rows = np.minimum.accumulate(deciding_rows[::-1])[::-1]
    return np.take_along_axis(leads > 0, next_deciding_rows, axis=0)


def best_labelling(model: Potentials) -> tuple[int, Mask]:
    """The label's index, and which photo has which scene, in the labelling with the highest score (by Viterbi)."""
    chains = _Chains.of(model)
    leads = _leads(chains)
    # From one photo to the next, the best score with the scene absent grows by the closeness (if it was absent before
    # too) or by the earlier photo's lead (if it was present), whichever is more.
    best_if_last_absent = np.maximum(chains.closeness, leads[:-1]).sum(axis=0)
    best_scores = best_if_last_absent + np.maximum(leads[-1], 0)
    label = int((model.event + chains.sum_by_label(best_scores)).argmax())
    return label, _backtrack(leads[:, chains.index[label]], model.closeness)


def _messages(odds: Floats, link_odds: Floats) -> Floats:
    """The odds that the photos before each one give to its having the scene, as photos by chains.

    `odds` is exp(evidence), and `link_odds` is exp(closeness).
    """
    messages = np.ones_like(odds)
    for (message, next_message), own_odds, strength in zip(pairwise(messages), odds[:-1], link_odds, strict=True):
        belief = message * own_odds
        # Present next: it was present and agrees, or was absent. Absent next: it was present, or was absent and agrees.
        np.divide(strength * belief + 1, belief + strength, out=next_message)
    return messages


def _label_scores(model: Potentials, chains: _Chains, forward: Floats, link_odds: Floats) -> Floats:
    # For each chain, the log of the sum of exp(score) over all its labellings. The part with the scene absent grows by
    # a factor of (link_odds + forward) at each step, and the last photo may have the scene or not: 1 + forward.
    log_partitions = np.log(link_odds + forward[:-1]).sum(axis=0) + np.log1p(forward[-1])
    return model.event + chains.sum_by_label(log_partitions)


def label_scores(model: Potentials) -> Floats:
    """The logarithm of each label's probability, summed over all scenes, plus a constant."""
    chains = _Chains.of(model)
    odds = np.exp(chains.evidence)
    link_odds = np.exp(chains.closeness)
    return _label_scores(model, chains, _messages(odds, link_odds) * odds, link_odds)


def marginals(model: Potentials) -> tuple[Floats, Floats]:
    """Each label's probability, and each photo's probability of each scene (by forward-backward)."""
    chains = _Chains.of(model)
    odds = np.exp(chains.evidence)
    link_odds = np.exp(chains.closeness)
    forward = _messages(odds, link_odds) * odds  # photos by chains: from each photo and those before it
    backward = _messages(odds[::-1], link_odds[::-1])[::-1]  # from those after it

    scores = _label_scores(model, chains, forward, link_odds)
    label_probabilities = np.exp(scores - log_sum_exp(scores))

    # A scene's probability is that in each of its chains, weighted by the probability of the labels that share it.
    present = sigmoid(np.log(forward * backward))  # photos by chains
    scene_count = model.scene.shape[1]
    chain_weights = np.zeros((present.shape[1], scene_count))  # chains by scenes
    np.add.at(chain_weights, (chains.index, np.arange(scene_count)), label_probabilities[:, None])
    return label_probabilities, present @ chain_weights
