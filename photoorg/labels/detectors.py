"""How likely one photo is to show each label, from its embedding alone (equations 2 and 6 of Cao et al.).

Two opinions are blended: a linear SVM's, and the photo's cosines with prompts, which are texts such as "a forest path".
"""

from dataclasses import dataclass

import numpy as np

from photoorg.arrays import Floats, Mask

_LEAST_VOTE = 1e-30  # keeps the logarithm finite
_PROMPT_LIMIT = 15  # the prompts' log odds are clipped to plus or minus this
_SVM_LIFT = 5.5  # the most logits by which a label can end up above what its prompts say
LOGIT_LIMIT = 9.0  # no photo alone is surer than this many logits


@dataclass(frozen=True)
class Detector:
    """Scores photos for one set of labels: the scenes, or the events."""

    ids: list[str]
    prompts: Floats  # their embeddings: prompts by width (the length of an embedding)
    sharpness: float  # cosines are multiplied by this in the softmax over prompts
    speaks_for: Mask  # prompts by labels: whether the prompt describes the label
    speaks_against: Mask  # prompts by labels: whether it is one of the label's rivals
    svm: Floats  # width by labels; zero for a label with no training photos
    sigmoid: Floats  # three by labels: weight of the prompts, weight of the SVM, and a constant

    def prompt_log_odds(self, vectors: Floats) -> Floats:
        """The log odds of each label's prompts against their rivals, as photos by labels."""
        votes = np.exp(self.sharpness * (vectors @ self.prompts.T))  # photos by prompts
        votes_for = votes @ self.speaks_for + _LEAST_VOTE
        votes_against = votes @ self.speaks_against
        log_odds: Floats = np.log(votes_for / votes_against)
        return np.clip(log_odds, -_PROMPT_LIMIT, _PROMPT_LIMIT)

    def logits(self, vectors: Floats) -> Floats:
        """The logit of each photo's having each label, as photos by labels."""
        prompt_weight, svm_weight, constant = self.sigmoid
        by_prompts = self.prompt_log_odds(vectors)
        by_svm = vectors @ self.svm
        logits = prompt_weight * by_prompts + svm_weight * by_svm + constant
        # An SVM that was fitted on scenes without people must not overrule the prompts on a photo of people.
        logits = np.minimum(logits, by_prompts + _SVM_LIFT)
        return np.asarray(np.clip(logits, -LOGIT_LIMIT, LOGIT_LIMIT))
