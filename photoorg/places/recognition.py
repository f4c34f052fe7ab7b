"""Recognizing a well-known place in one event's photos, by their cosines with the embeddings of places' names.

Each photo shares one vote among the places and their rivals, which are things that might be anywhere, such as "a
church" or "a lake in Scotland". Places that are close together pool their votes, and the best neighbourhood must lead
every distant one.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats, Ints, even_sample
from photoorg.clock import HOUR
from photoorg.geo import km_between, to_points
from photoorg.places.sight import Sight
from photoorg.shipped import RESOURCES

SIGHTS_FILE = RESOURCES / "model" / "sights.npz"
LEAST_LEAD = 0.2  # in votes
NEAR_KM = 30  # places that are closer pool their votes
MOST_PHOTOS = 500  # a larger event is judged by an even sample
NEIGHBOURLY_SECONDS = 12 * HOUR  # photos taken within this time of an event may back its guess

_FAINT_LEAD = 0.03
_SHARPNESS = 80.0  # cosines are multiplied by this in the softmax
_FAR_KM = 150
_SAME_VIEW = 0.92  # of photos with such a cosine only one votes, since a second shot of a view is no second opinion
_VOTERS = 5  # only a neighbourhood's best photos count, or a long day's faint likenesses would add up
_MOST_VIEWS = 50  # of the distinct views, only the most decided are counted
_TOWN_WEIGHT = 0.3  # in choosing among close towns; a town's own name also gets votes for its region's style
_SHARE_OF_TOWN = 0.6  # a sight needs this share of its town's votes, or else the town is named


@dataclass(frozen=True)
class Sights:
    """The places that can be recognized. The first four have a row for each."""

    records: list[str]  # as `Sight.to_json` gives them
    points: Floats
    vectors: Floats
    handicaps: Floats  # taken off its cosines; high for a name that suits all sorts of photos
    rivals: Floats  # their embeddings
    rival_weights: Floats  # how many places each counts as, since "a church" stands for all that are not listed

    def __getitem__(self, row: int) -> Sight:
        return Sight.from_json(self.records[row])


class Candidate(NamedTuple):
    sight: Sight
    town: Sight  # the one that it is in; in the countryside, the sight again
    lead: float  # in votes, over the best neighbourhood far from it


@cache
def shipped_sights() -> Sights:
    """The places that come with the program, as training/sights/build.py wrote them."""
    with np.load(SIGHTS_FILE) as file:
        return Sights(
            records=file["records"].tobytes().decode().splitlines(),
            points=to_points(*file["positions"].T),
            vectors=file["vectors"] * file["vector_scales"],
            handicaps=file["handicaps"],
            rivals=file["rivals"] * file["rival_scales"],
            rival_weights=file["rival_weights"],
        )


def _votes(vectors: Floats, sights: Sights) -> Floats:
    """Each photo's vote, as photos by places. What a row lacks to 1 went to the rivals."""
    for_places = np.exp(_SHARPNESS * (vectors @ sights.vectors.T - sights.handicaps))
    for_rivals = np.exp(_SHARPNESS * (vectors @ sights.rivals.T)) @ sights.rival_weights
    votes: Floats = for_places / (for_places.sum(axis=1) + for_rivals)[:, None]
    return votes


def _of_distinct_views(votes: Floats, vectors: Floats) -> Floats:
    """The votes, without those of any photo that has the same view as a more decided one."""
    order = np.argsort(-votes.max(axis=1), kind="stable")
    is_alike = vectors[order] @ vectors[order].T >= _SAME_VIEW
    repeats_an_earlier = np.tril(is_alike, k=-1).any(axis=1)
    return votes[order[~repeats_an_earlier][:_MOST_VIEWS]]


def _evidence_for_town(votes: dict[Sight, float]) -> float:
    return sum(_TOWN_WEIGHT * vote if sight.is_town else vote for sight, vote in votes.items())


def _named(rows: Ints, votes: Floats, sights: Sights, lead: float) -> Candidate:
    """The neighbourhood of the places in these rows, under the name that their votes call for."""
    by_town = defaultdict[str, dict[Sight, float]](dict)  # a sight in the countryside is by itself
    for row, vote in zip(rows.tolist(), votes.tolist(), strict=True):
        sight = sights[row]
        by_town[sight.town or sight.name][sight] = vote
    of_town = max(by_town.values(), key=_evidence_for_town)
    best = max(of_town, key=lambda sight: of_town[sight])
    town = next((sight for sight in of_town if sight.is_town), best)
    leads_its_town = of_town[best] >= _SHARE_OF_TOWN * sum(of_town.values())
    return Candidate(best if leads_its_town else town, town, lead)


def best_candidate(vectors: Floats, sights: Sights, least_lead: float) -> Candidate | None:
    """The place that photos with these embeddings look most like, if it leads by at least so many votes."""
    vectors = even_sample(vectors, MOST_PHOTOS)
    votes = _votes(vectors, sights)
    if not len(votes) or votes.sum() < least_lead:  # as on most days
        return None
    votes = _of_distinct_views(votes, vectors)
    centres = np.unique([*votes.argmax(axis=1), votes.sum(axis=0).argmax()])
    km = km_between(sights.points[centres, None], sights.points)  # centres by places
    is_near = km < NEAR_KM
    pooled = votes @ is_near.T  # photos by centres
    totals = np.sort(pooled, axis=0)[-_VOTERS:].sum(axis=0)
    best = totals.argmax()
    lead = float(totals[best] - totals[km[best, centres] > _FAR_KM].max(initial=0))
    if lead < least_lead:
        return None
    rows = np.flatnonzero(is_near[best])
    return _named(rows, votes[:, rows].sum(axis=0), sights, lead)


def recognize(
    vectors: Floats, sights: Sights, neighbours: Iterable[Floats] = (), least_lead: float = LEAST_LEAD
) -> Sight | None:
    """The place that the photos with these embeddings show, if there is one.

    A faint likeness is enough to name a town that the photos just before or just after plainly show. `neighbours`
    yields those two sets of embeddings, and is read only then.
    """
    own = best_candidate(vectors, sights, _FAINT_LEAD)
    if own is None:
        return None
    if own.lead >= least_lead:
        return own.sight
    for others in neighbours:
        theirs = best_candidate(others, sights, least_lead)
        if theirs and theirs.town == own.town:
            return own.town
    return None


def votes_for(rows: Ints, vectors: Floats, sights: Sights) -> Floats:
    """For each photo, the share of its vote that goes to the places in these rows."""
    return np.asarray(_votes(vectors, sights)[:, rows].sum(axis=1))


def likeness_to(sight: Sight, vectors: Floats, sights: Sights) -> Floats:
    """For each photo, the share of its vote that goes to the sight and the places near it."""
    is_near = km_between(sights.points, to_points(sight.lat, sight.lon)) < NEAR_KM
    return votes_for(np.flatnonzero(is_near), vectors, sights)
