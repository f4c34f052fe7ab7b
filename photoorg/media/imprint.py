"""Our own record in a sidecar: who wrote it, the user's corrections, and exactly what was changed.

It lets a reader take our changes back out. The catalog that wrote them takes out all of them, since it holds the
user's word itself and undo must go on working. Any other takes out only our guesses, and keeps the user's word.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from photoorg.media.exiv import Tags

KEY = "Xmp.photoorg.Imprint"

Changes = dict[str, list[list[str]]]  # by tag: the values added, and the values removed


@dataclass(frozen=True)
class Imprint:
    writer: str = ""  # a catalog, and the photo in it
    corrections: dict[str, Any] = field(default_factory=dict)  # those that XMP has no place for
    said: Changes = field(default_factory=dict)
    guessed: Changes = field(default_factory=dict)  # made after `said`
    inherited: Changes = field(default_factory=dict)  # copied at the start; what they were copied from outranks them

    @classmethod
    def of(cls, tags: Tags) -> "Imprint":
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            if KEY in tags and (plain := json.loads(tags[KEY][0])):
                changes = (
                    {
                        key: [list(map(str, added)), list(map(str, removed))]
                        for key, (added, removed) in plain[part].items()
                    }
                    for part in ("said", "guessed", "inherited")
                )
                return cls(str(plain["writer"]), dict(plain["corrections"]), *changes)
        return cls()

    def to_tags(self) -> Tags:
        return {KEY: [json.dumps(asdict(self), sort_keys=True)]}


def changes_between(before: Tags, after: Tags) -> Changes:
    def only_in(values: Collection[str], others: Collection[str]) -> list[str]:
        return [value for value in values if value not in others]

    both = ((key, before.get(key, []), after[key]) for key in after)
    return {key: [only_in(new, old), only_in(old, new)] for key, old, new in both if set(old) != set(new)}


def without(tags: Tags, changes: Changes) -> Tags:
    """What another program has changed since is left as it is, and comes first."""
    result = dict(tags)
    for key, (added, removed) in changes.items():
        kept = [value for value in tags.get(key, ()) if value not in added]
        result[key] = kept + [value for value in removed if value not in kept]
    return result
