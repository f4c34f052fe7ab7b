"""What a row in the table of models says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

Loaded = TypeVar("Loaded")


class PublishedFile(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model(Generic[Loaded]):
    # It names the model's folder, and is recorded with each result. Change it with the files or their preparing, and
    # every result is made again.
    name: str
    title: str
    maker: str
    licence: str
    purpose: str  # ends "The model that ..."
    repository: str  # on Hugging Face
    revision: str
    files: tuple[PublishedFile, ...]
    prepare: Callable[[Mapping[str, Path], Path], None]  # from the published files, by name, into the folder
    prepared_files: tuple[str, ...]  # those that it cannot run without
    load: Callable[[Path], Loaded]  # from that folder

    @property
    def credit(self) -> str:
        return (
            f"{self.title} ({self.repository}), by {self.maker}. {self.licence}. It is downloaded from huggingface.co."
        )
