"""Exact inference in the joint model of one event's label and its photos' scenes (equations 1-6, section VII).

    score(e, s) = event[e] + sum(scene[i, k] * s[i, k]) + sum(compatibility[e, k] * s[i, k])
                + sum(closeness[i, k] * (s[i, k] == s[i + 1, k]))

Given the label e, each scene k is a chain of binary variables, whose messages are single numbers: how much better
"present" is than "absent". All chains advance together, so the cost is linear in the number of photos.
"""

from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, log_sum_exp, sigmoid

CLAMP = 200.0  # evidence that nothing else in the model can outweigh


@dataclass(frozen=True)
class Potentials:
    event: Floats  # labels; -inf rules one out
    scene: Floats  # photos by scenes
    closeness: Floats  # (photos - 1) by scenes, never negative
    compatibility: Floats  # labels by scenes


@dataclass(frozen=True)
class _Chains:
    """The distinct chains: labels that are equally compatible with a scene share one."""

    evidence: Floats  # photos by chains
    closeness: Floats
    of: Ints  # labels by scenes: which chain

    @classmethod
    def of_model(cls, model: Potentials) -> "_Chains":
        possible = np.where(np.isfinite(model.event)[:, None], model.compatibility, 0)
        keys, which = np.unique(np.arange(model.scene.shape[1]) + 1j * possible, return_inverse=True)
        scenes = keys.real.astype(int)
        evidence = model.scene.take(scenes, 1) + keys.imag
        closeness = model.closeness.take(scenes, 1)
        return cls(evidence, closeness, which.reshape(possible.shape))


def best_labelling(model: Potentials) -> tuple[int, Mask]:
    """Viterbi: the label, and which photo has which scene, of the highest score."""
    chains = _Chains.of_model(model)
    lead = chains.evidence  # becomes: the best score so far with the scene present, less that with it absent
    for before, now, low, high in zip(lead, lead[1:], -chains.closeness, chains.closeness, strict=False):
        now += np.minimum(np.maximum(before, low), high)
    totals = np.maximum(chains.closeness, lead[:-1]).sum(0) + np.maximum(lead[-1], 0)
    label = int((model.event + totals[chains.of].sum(1)).argmax())

    # Going back, a photo whose lead outweighs its link decides for itself; the others follow the next that does.
    lead = lead[:, chains.of[label]]
    decides = np.vstack([np.abs(lead[:-1]) >= model.closeness, np.ones((1, lead.shape[1]), bool)])
    decider = np.minimum.accumulate(np.where(decides, np.arange(len(lead))[:, None], len(lead))[::-1])[::-1]
    return label, np.take_along_axis(lead > 0, decider, 0)


def _messages(evidence: Floats, link: Floats) -> Floats:
    """The odds that the photos before each one give to its having the scene. All in odds, not logs."""
    messages = np.ones_like(evidence)
    for before, odds, now, strength in zip(messages, evidence, messages[1:], link, strict=False):
        belief = before * odds
        np.divide(strength * belief + 1, belief + strength, out=now)
    return messages


def marginals(model: Potentials) -> tuple[Floats, Floats]:
    """Forward-backward: each label's probability, and each photo's probability of each scene."""
    chains = _Chains.of_model(model)
    odds, link = np.exp(chains.evidence), np.exp(chains.closeness)
    forward = _messages(odds, link) * odds
    log_totals = np.log(link + forward[:-1]).sum(0) + np.log1p(forward[-1])
    scores = model.event + log_totals[chains.of].sum(1)
    labels = np.exp(scores - log_sum_exp(scores))
    present = sigmoid(np.log(forward * _messages(odds[::-1], link[::-1])[::-1]))
    mixture = np.zeros((present.shape[1], model.scene.shape[1]))
    np.add.at(mixture, (chains.of, np.arange(model.scene.shape[1])), labels[:, None])
    return labels, present @ mixture
