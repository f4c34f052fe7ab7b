"""A photo's words, from its files and from the user together."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notes:
    keywords: list[str] = field(default_factory=list)
    albums: list[str] = field(default_factory=list)
    caption: str = ""
    scenes: dict[str, bool] = field(default_factory=dict)  # that the user gave, or took off
    place: str = ""  # as the user named it here

    def to_json(self) -> str:
        kept = {name: value for name, value in vars(self).items() if value}
        return json.dumps(kept) if kept else "{}"

    @classmethod
    def from_json(cls, text: str) -> "Notes":
        return _NONE if text == "{}" else cls(**json.loads(text))


_NONE = Notes()
