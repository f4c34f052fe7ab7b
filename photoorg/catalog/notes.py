"""A photo's words, from its files and from the user together."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notes:
    keywords: list[str] = field(default_factory=list)
    albums: list[str] = field(default_factory=list)
    caption: str = ""
    scenes: dict[str, bool] = field(default_factory=dict)  # True for one that the user gave, False if taken off
    place: str = ""  # as the user named it here

    def to_json(self) -> str:
        """The notes as a photo's row holds them, without the fields that are empty."""
        kept = {name: value for name, value in vars(self).items() if value}
        return json.dumps(kept) if kept else "{}"

    @classmethod
    def from_json(cls, text: str) -> "Notes":
        if text == "{}":  # most photos have none, and parsing is slow
            return _EMPTY
        return cls(**json.loads(text))


_EMPTY = Notes()
