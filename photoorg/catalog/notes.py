"""A photo's keywords, albums, caption and the like, merged from its files and the user's statements."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notes:
    keywords: list[str] = field(default_factory=list)
    albums: list[str] = field(default_factory=list)
    caption: str = ""
    scenes: dict[str, bool] = field(default_factory=dict)  # the user's only: True if added, False if removed
    place: str = ""  # the place name that the user typed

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
