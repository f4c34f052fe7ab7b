"""What a row in the table of models says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

Loaded = TypeVar("Loaded")  # the type that a model's `load` returns


class PublishedFile(NamedTuple):
    name: str
    size: int
    sha256: str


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
    # Given the published files' paths by name, and a folder, it writes the files that `load` needs into that folder.
    prepare: Callable[[Mapping[str, Path], Path], None]
    # The names of the files in that folder that the model cannot run without. They are looked for if it has no seal.
    prepared_files: tuple[str, ...]
    load: Callable[[Path], Loaded]  # from that folder

    @property
    def credit(self) -> str:
        return (
            f"{self.title} ({self.repository}), by {self.maker}. {self.licence}. It is downloaded from huggingface.co."
        )
