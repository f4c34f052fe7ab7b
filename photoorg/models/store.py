"""The prepared models in the user's cache, and the stand-ins that may take their place."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from filelock import FileLock

from photoorg.errors import PhotoorgError
from photoorg.models.model import Loaded, Model
from photoorg.seals import verify_seal, write_seal


@dataclass(frozen=True)
class ModelStore:
    """Fetches and loads models. A store is sent to worker processes, so its stand-ins must be picklable."""

    cache: Path
    # By model, an object to use in the place of what its `load` would return. Tests use these to avoid the download.
    stand_ins: Mapping[Model[Any], Any] = field(default_factory=dict)

    def name_in_use(self, model: Model[Any]) -> str:
        """The name to record results under, so that a stand-in's are never taken for the model's."""
        if model in self.stand_ins:
            return type(self.stand_ins[model]).__name__
        return model.name

    def folder(self, model: Model[Any]) -> Path:
        return self.cache / model.name

    def seal(self, model: Model[Any]) -> Path:
        """The path of the model's seal: the file that lists the checksums of its prepared files."""
        return self.folder(model) / "seal.json"

    def is_ready(self, model: Model[Any]) -> bool:
        """Whether the model is all there, and undamaged as far as can be told without loading it."""
        return model in self.stand_ins or verify_seal(self.seal(model))

    def fetch(self, model: Model[Any], progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Download and prepare the model, unless it is ready. `progress` gets bytes so far, and in all."""
        from photoorg.models.published import obtain  # slow to import

        folder = self.folder(model)
        downloads = self.cache / f"{model.name}.download"
        with FileLock(self.cache / f"{model.name}.lock"):
            if not self.is_ready(model):
                published = obtain(model, downloads, progress)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(parents=True, exist_ok=True)
                model.prepare(published, folder)
                write_seal(self.seal(model), folder.glob("[!.]*"))  # all but hidden files
            for useless in [downloads, *(self.cache / name for name in model.replaces)]:
                shutil.rmtree(useless, ignore_errors=True)

    def load(self, model: Model[Loaded]) -> Loaded:
        """The model, ready to run. A failure becomes a PhotoorgError.

        After a failure the model is deleted, unless memory ran out or its seal shows that it is undamaged.
        """
        if model in self.stand_ins:
            return cast(Loaded, self.stand_ins[model])
        try:
            return model.load(self.folder(model))
        except ImportError:  # the install is at fault, not the model
            raise
        except Exception as error:  # onnxruntime's errors share no base class
            if isinstance(error, MemoryError) or verify_seal(self.seal(model)):
                raise PhotoorgError("The model could not be loaded, perhaps for lack of memory. Try again.") from error
            shutil.rmtree(self.folder(model), ignore_errors=True)
            raise PhotoorgError("The model was damaged. It will be fetched again at the next indexing.") from error
