"""A plain model of which bytes exist and what the user said. It knows a picture by its number, and reads no file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class File(NamedTuple):
    picture: int
    content: bytes


class Word(NamedTuple):
    value: object  # None once it is taken back
    time: float


@dataclass
class Sidecar:
    picture: int  # the one that it was written for
    words: dict[tuple, Word]  # by field and key
    is_edited: bool = False


@dataclass
class Step:
    """What undo does: say these again, or put these back."""

    picture: int = 0
    values: dict[tuple, object] = field(default_factory=dict)
    made: dict[tuple, object] = field(default_factory=dict)  # a topic that has another value by then is left alone
    files: dict[Path, File] = field(default_factory=dict)
    sidecars: dict[Path, Sidecar] = field(default_factory=dict)


@dataclass
class Catalog:
    pictures: dict[Path, int] = field(default_factory=dict)  # as it last saw them
    ids: dict[int, int] = field(default_factory=dict)  # by picture
    words: dict[int, dict[tuple, Word]] = field(default_factory=dict)  # by picture
    seen: dict[tuple, dict[tuple, Word]] = field(default_factory=dict)  # by path and picture, a sidecar's last words
    undo: list[Step] = field(default_factory=list)
    redo: list[Step] = field(default_factory=list)

    def value(self, picture, topic):
        return self.words.get(picture, {}).get(topic, Word(None, 0)).value

    def say(self, step, time):
        """Returns the step that takes it back."""
        now = {topic: self.value(step.picture, topic) for topic in step.values}
        changes = {
            topic: value
            for topic, value in step.values.items()
            if value != now[topic] == step.made.get(topic, now[topic])
        }
        inverse = Step(step.picture, {topic: now[topic] for topic in changes}, made=changes)
        self.words.setdefault(step.picture, {}).update({topic: Word(value, time) for topic, value in changes.items()})
        return inverse

    def add_step(self, step):
        if step.values or step.files:
            self.undo.append(step)
            self.redo.clear()

    def read(self, path, picture, sidecar):
        """The later word wins. That a keyword or an album was taken back means nothing to one who never knew of it."""
        ours = self.words.setdefault(picture, {})
        theirs = sidecar.words if sidecar and sidecar.picture == picture else {}
        for topic, word in theirs.items():
            before = self.seen.get((path, picture), {}).get(topic)
            is_edit = before and word.time == before.time + 0.5
            if is_edit and before.value == self.value(picture, topic):  # a change that was undone here is none
                ours[topic] = Word(word.value, max(word.time, ours[topic].time + 0.25))
            elif topic in ours:
                ours[topic] = max(ours[topic], word, key=lambda each: each.time)
            elif word.value is not None or not topic[1]:
                ours[topic] = word
        self.seen[path, picture] = theirs

    def write(self, path, picture, sidecar):
        """Returns the sidecar as it is then."""
        if not sidecar or sidecar.picture != picture:
            sidecar = Sidecar(picture, {})
        ours = self.words.get(picture, {})
        said = {topic: word for topic, word in ours.items() if word.value is not None or topic in sidecar.words}
        self.seen[path, picture] = sidecar.words | said
        return Sidecar(picture, sidecar.words | said, sidecar.is_edited)
