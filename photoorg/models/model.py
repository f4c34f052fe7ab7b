"""What a row in the table of models says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

Loaded = TypeVar("Loaded")  # the type that a model's `load` returns


class PublishedFile(NamedTuple):
    """A file in a model's repository, or a part of one."""

    name: str
    size: int
    sha256: str
    start: int | None = None  # the offset of a part, which has a size and a checksum of its own


class LocalCopy(NamedTuple):
    """Where the bytes of a `PublishedFile` are on this computer."""

    path: Path
    start: int = 0


@dataclass(frozen=True)
class Model(Generic[Loaded]):
    # Our own name for the model. It names its folder, and is recorded with each result. Change it whenever `files` or
    # `prepare` changes: every result is then made again.
    name: str
    title: str
    maker: str
    licence: str
    purpose: str  # completes the phrase "The model that ..."
    repository: str  # on Hugging Face
    revision: str  # a commit in that repository
    files: tuple[PublishedFile, ...]
    # Given a copy of each of `files`, in order, and a folder, it writes the files that `load` needs into that folder.
    prepare: Callable[[Sequence[LocalCopy], Path], None]
    load: Callable[[Path], Loaded]  # from that folder
    replaces: tuple[str, ...] = ()  # folders in the cache that are of no more use once it is ready

    @property
    def credit(self) -> str:
        return (
            f"{self.title} ({self.repository}), by {self.maker}. {self.licence}. It is downloaded from huggingface.co."
        )
