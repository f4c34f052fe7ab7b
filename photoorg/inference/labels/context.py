"""Comparing all the events: what a trip and the owner's habits say of a label, and which subjects set a day apart.

It works on the evidence that labelling has kept of each event, so it reads no photo or embedding.
"""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from photoorg.arrays import Floats
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import USERS_CONFIDENCE, EventRow, EvidenceRow
from photoorg.catalog.stale import Stale
from photoorg.clock import DAY
from photoorg.labels import vocabulary
from photoorg.labels.annotate import best_label
from photoorg.labels.leanings import leanings
from photoorg.labels.subjects import choose_subjects

_BESIDE = 3 * DAY  # the events just before and after one are beside it if they start within this time
_LEAST_SHARE = 0.01  # a label's smaller share is not kept
_MOST_HABIT = 4  # logits; habit cannot lift a label that is further behind the best, so its score is not kept
_NOTICEABLE_CONFIDENCE = 0.05
_DIGITS = 3


def _as_json(numbers: Mapping[str, float]) -> str:
    return json.dumps({key: round(number, _DIGITS) for key, number in numbers.items()}, separators=(",", ":"))


def with_evidence(
    row: EvidenceRow,
    outing: float,
    label_shares: Mapping[str, float],
    label_scores: Mapping[str, float],
    subject_shares: Mapping[str, float],
) -> EvidenceRow:
    """The row with as much of this evidence as comparing events needs."""
    within_reach = max(label_scores.values(), default=0) - _MOST_HABIT
    scores = {
        label: score
        for label, score in label_scores.items()
        if score >= within_reach or vocabulary.event_label(label).is_carried
    }
    return row._replace(
        outing=round(outing, _DIGITS),
        label_shares=_as_json({label: share for label, share in label_shares.items() if share >= _LEAST_SHARE}),
        label_scores=_as_json(scores),
        subject_shares=_as_json(subject_shares),
    )


def share_table(rows: list[EvidenceRow]) -> Floats:
    """The label shares in these rows, as events by the vocabulary's labels."""
    columns = {label: column for column, label in enumerate(vocabulary.event_labels())}
    table = np.zeros((len(rows), len(columns)))
    for index, row in enumerate(rows):
        for label, share in json.loads(row.label_shares).items():
            if label in columns:
                table[index, columns[label]] = share
    return table


class _Leaned(NamedTuple):
    """An event's label, with what the other events say of it."""

    label: str
    confidence: float
    leanings: str  # as JSON


def _leaned(events: list[EventRow], rows: list[EvidenceRow]) -> dict[int, _Leaned]:
    """By id, just the events whose labels change, or become much more or less sure."""
    columns = {label: column for column, label in enumerate(vocabulary.event_labels())}
    sizes = np.array([event.size for event in events])
    by_event = leanings(share_table(rows), sizes, np.array([event.trip for event in events]))
    changing = {}
    for event, row, logits in zip(events, rows, by_event.tolist(), strict=True):
        if scores := json.loads(row.label_scores):
            leaning = {label: logits[columns[label]] for label in scores if label in columns}
            label, confidence = best_label(scores, leaning)
            if label != event.label or abs(confidence - event.confidence) > _NOTICEABLE_CONFIDENCE:
                changing[event.id] = _Leaned(label, round(confidence, _DIGITS), json.dumps(leaning))
    return changing


def _new_subjects(events: list[EventRow], rows: list[EvidenceRow]) -> dict[int, str]:
    """By event id, its `subjects`, for just the events whose subjects change."""

    def beside(index: int) -> list[int]:
        others = (other for other in (index - 1, index + 1) if 0 <= other < len(events))
        return [other for other in others if abs(events[other].start - events[index].start) <= _BESIDE]

    shares = [json.loads(row.subject_shares) for row in rows]
    chosen = map(json.dumps, choose_subjects(shares, [beside(index) for index in range(len(events))]))
    return {event.id: subjects for event, subjects in zip(events, chosen, strict=True) if subjects != event.subjects}


def _store_leanings(catalog: Catalog, leaned: dict[int, _Leaned]) -> None:
    """An event that keeps its label gets its new confidence. Any other is left for labelling to do again."""
    catalog.evidence.save(
        row._replace(leanings=leaned[id].leanings) for id, row in catalog.evidence.by_id(leaned).items()
    )
    events = catalog.events.by_id(leaned).values()
    guessed = [event for event in events if event.confidence != USERS_CONFIDENCE]
    catalog.todo.add(Stale.LABELS, [event.id for event in guessed if event.label != leaned[event.id].label])
    catalog.events.save(
        event._replace(confidence=leaned[event.id].confidence)
        for event in guessed
        if event.label == leaned[event.id].label
    )


def plan_context(catalog: Catalog) -> Callable[[], None]:
    """Compare the events, which needs no lock. Returns the function that stores the differences."""
    evidence = {row.id: row for row in catalog.evidence.having()}
    events = [event for event in catalog.events.with_a_year() if event.id in evidence] if evidence else []
    if not events:
        return lambda: None
    rows = [evidence[event.id] for event in events]
    leaned = _leaned(events, rows)
    subjects = _new_subjects(events, rows)

    def store() -> None:
        _store_leanings(catalog, leaned)
        catalog.events.save(row._replace(subjects=subjects[id]) for id, row in catalog.events.by_id(subjects).items())
        catalog.todo.add(Stale.TITLE, subjects)

    return store
