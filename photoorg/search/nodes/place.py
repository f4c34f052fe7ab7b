"""The node for a well-known place. "Paris" also finds the Eiffel Tower in a photo that has no position.

Each photo shares one vote among the sights of `shipped_sights`, as it does for a guessed place. A smaller share is
enough here, since the user has said that they were there. A row is the index of one of those sights.
"""

from dataclasses import dataclass, replace

import numpy as np

from photoorg.arrays import Floats, Ints, Mask, unit
from photoorg.catalog.snapshot import DEGREE, NO_LATITUDE
from photoorg.clock import DAY, HOUR
from photoorg.geo import km_between, to_points
from photoorg.places.recognition import NEAR_KM, shipped_sights, votes_for
from photoorg.places.sight import Sight
from photoorg.search.context import GUESS_IN_A_REASON, Context
from photoorg.search.documents import GUESSED_PLACE
from photoorg.search.match import NO_SCORE, Match
from photoorg.search.nodes.conditions import Named
from photoorg.search.pictures.known_places import Extent, KnownPlace

# The part of a photo's vote that must go to the place
_SHOWS_IT = 0.1
_PLAINLY_SHOWS_IT = 0.2
_MAY_SHOW_A_SPOT = 0.03  # less, since its picture must also fit the name
# Voting is slow, so it is done in rounds, the likeliest photos first, until few in a round show the place.
_PER_ROUND = 250
_MOST_ROUNDS = 12
_LEAST_HIT_RATE = 0.05

# A sight reaches this part of the way to the next listed place, within these bounds.
_REACH = 1 / 3
_REACH_KM = (0.15, 6)
# A photo is at the place too if those before and after it are, and are at most so many seconds apart.
_LONGEST_GAP = {Extent.SPOT: HOUR // 2, Extent.LANDSCAPE: 4 * HOUR, Extent.TOWN: 6 * HOUR, Extent.REGION: 3 * DAY}
_A_STAY = 7 * DAY  # within this time of one photo that shows a spot, others need only fit its name
_A_VISIT = 20 * 60  # seconds; of a day that looks like a spot, photos this close to one that shows it count
_NO_AREA = 0
_SCORE_FOR_SHOWING = np.float32(0.5)  # so that a place's best results are those that show it


def _km_to(place: KnownPlace, points: Floats) -> Floats:
    """From each point to the nearest of the place's rows."""
    return np.asarray(km_between(shipped_sights().points[list(place.rows), None], points).min(axis=0))


def _rows_around(place: KnownPlace) -> Ints:
    """The rows whose votes count for the place: all in a region, or else all that are near."""
    if place.extent is Extent.REGION:
        return np.array(place.rows)
    return np.flatnonzero(_km_to(place, shipped_sights().points) < NEAR_KM)


def _km_from_sight(place: KnownPlace, context: Context) -> Floats:
    """By photo id; infinite without a position, and for a town or region, which the gazetteer names by itself."""
    photos = context.snapshot.photos
    km = np.full(len(photos.lat), np.inf)
    if place.extent in (Extent.SPOT, Extent.LANDSCAPE):
        located = photos.lat != NO_LATITUDE
        km[located] = _km_to(place, to_points(photos.lat[located] / DEGREE, photos.lon[located] / DEGREE))
    return km


def _reach_km(place: KnownPlace) -> float:
    to_others = np.delete(_km_to(place, shipped_sights().points), place.rows)
    return float(np.clip(_REACH * to_others.min(), *_REACH_KM))


def _guessed(place: KnownPlace, context: Context) -> tuple[Mask, Mask]:
    """By photo id, whether its event looks like somewhere in or around the place; and whether like somewhere else."""
    sights = shipped_sights()
    events = context.catalog.events.with_guessed_places()
    guesses = [Sight.from_json(event.looks_like) for event in events]
    points = to_points([guess.lat for guess in guesses], [guess.lon for guess in guesses])
    is_here = np.isin((points @ sights.points.T).argmax(axis=1), _rows_around(place))  # by the closest row
    ids = np.array([event.id for event in events], int)
    event_of_photo = context.snapshot.photos.event
    return np.isin(event_of_photo, ids[is_here]), np.isin(event_of_photo, ids[~is_here])


def _unplaced(place: KnownPlace, context: Context) -> Mask:
    """The photos with no position, but for those that the photos around them put in another country."""
    snapshot = context.snapshot
    codes = {shipped_sights()[row].country_code for row in place.rows}
    areas = [_NO_AREA, *(area.id for area in context.catalog.areas.among("country_code", codes))]
    has_no_position: Mask = snapshot.photos.lat == NO_LATITUDE
    return snapshot.listed & has_no_position & np.isin(snapshot.places.area[snapshot.best_known_place], areas)


def _votes(place: KnownPlace, context: Context, among: Mask) -> Floats:
    """By photo id, the part of its vote that goes to the place and its surroundings; 0 for the unlikely ones."""
    frames = context.frames
    voting = frames.of(among & context.snapshot.embedded)
    votes = np.zeros(len(voting), np.float32)
    sights = shipped_sights()
    rows = _rows_around(place)
    own_rows = list(place.rows) if place.extent is Extent.SPOT else rows
    towards_the_place = unit(sights.vectors[own_rows].mean(axis=0) - sights.vectors.mean(axis=0))
    cosines, _ = frames.cosines(towards_the_place, voting)
    numbers = np.flatnonzero(voting)
    likeliest = numbers[np.argsort(-cosines[numbers])[: _PER_ROUND * _MOST_ROUNDS]]
    for start in range(0, len(likeliest), _PER_ROUND):
        voters = likeliest[start : start + _PER_ROUND]
        votes[voters] = votes_for(rows, frames.read(voters), sights)
        if (votes[voters] >= _SHOWS_IT).mean() < _LEAST_HIT_RATE:
            break
    return frames.best_by_photo(votes)


def _seconds_to(anchors: Mask, instants: Ints) -> tuple[Floats, Floats]:
    """By photo id, the seconds since the last of the anchors, and until the next; infinite if there is none."""
    times = np.concatenate([[-np.inf], np.sort(instants[anchors]), [np.inf]])
    last = times[np.searchsorted(times, instants, "right") - 1]
    following = times[np.searchsorted(times, instants, "left")]
    return instants - last, following - instants


def _within(seconds: int, anchors: Mask, instants: Ints) -> Mask:
    return np.asarray(np.minimum(*_seconds_to(anchors, instants)) <= seconds)


def _between(anchors: Mask, elsewhere: Mask, longest_gap: int, instants: Ints) -> Mask:
    """The photos between two anchors that are close in time, and have no photo from elsewhere between them."""
    since, until = _seconds_to(anchors, instants)
    since_elsewhere, until_elsewhere = _seconds_to(elsewhere, instants)
    return np.asarray((since + until <= longest_gap) & (since < since_elsewhere) & (until < until_elsewhere))


@dataclass(frozen=True, kw_only=True)
class AtKnownPlace(Named):
    """Photos that have the place's name, or were taken within its reach, or show it, or lie between two that do."""

    place: KnownPlace

    def _showing_the_spot(self, context: Context, among: Mask, votes: Floats) -> Mask:
        """The photos that show this sight. Votes find its town, and a search for its name picks it out."""
        of_its_town = votes >= _MAY_SHOW_A_SPOT
        if context.pictures is None or not of_its_town.any():
            return np.zeros_like(among)
        sure = context.pictures.showing(self.text, of_its_town).matches
        if not sure.any():
            return sure
        on_that_stay = among & context.snapshot.embedded & _within(_A_STAY, sure, context.snapshot.photos.instant)
        return sure | context.pictures.showing(self.text, on_that_stay).matches

    def match_library(self, context: Context) -> Match:
        place = self.place
        snapshot = context.snapshot
        instants = snapshot.photos.instant
        by_column = context.keywords.by_column(self.phrase)
        named = context.match_of(by_column, self.text)
        guessed = by_column.pop(GUESSED_PLACE, np.zeros_like(snapshot.listed))
        has_the_name = np.logical_or.reduce([np.zeros_like(snapshot.listed), *by_column.values()])

        km = _km_from_sight(place, context)
        in_reach = snapshot.listed & (km < _reach_km(place))
        guessed_around, guessed_elsewhere = _guessed(place, context)
        unplaced = _unplaced(place, context) & ~guessed_elsewhere
        may_show_it = unplaced | (km < NEAR_KM)
        votes = _votes(place, context, may_show_it)
        if place.extent is Extent.SPOT:
            showing = self._showing_the_spot(context, may_show_it, votes)
            if showing.any():  # the rest of that day was somewhere else in town
                guessed = guessed & _within(_A_VISIT, showing, instants)
            anchors = in_reach  # a spot can be seen from far away
        else:
            showing = votes >= _SHOWS_IT
            if place.extent is Extent.REGION:
                guessed = guessed | guessed_around
            anchors = in_reach | guessed | (votes >= _PLAINLY_SHOWS_IT)
        elsewhere = snapshot.listed & ~(unplaced | has_the_name | in_reach | showing)
        between = unplaced & snapshot.dated & ~anchors
        between &= _between(anchors & snapshot.dated, elsewhere, _LONGEST_GAP[place.extent], instants)

        reasons = named.reasons | {
            f"“{self.text}” is in {GUESS_IN_A_REASON}": guessed,
            f"it was taken at “{self.text}”": in_reach,
            f"the picture looks like “{self.text}”": showing,
            f"it was taken between photos that seem to be from “{self.text}”": between,
        }
        photos = has_the_name | guessed | in_reach | showing | between
        scores = np.where(showing, _SCORE_FOR_SHOWING + votes, NO_SCORE)
        return replace(named, photos=photos, scores=scores, reasons=reasons)
