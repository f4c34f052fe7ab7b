"""An open library: the stores that every other module here works on."""

from collections.abc import Mapping
from typing import Any, Self

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.recovery import recover
from photoorg.catalog.vectors import Vectors
from photoorg.errors import PhotoorgError
from photoorg.home import Home
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.labels.annotator import Annotator
from photoorg.inference.refresh import Refresh
from photoorg.library.upgrading import carry_over_embeddings
from photoorg.models.model import Model
from photoorg.models.store import ModelStore
from photoorg.models.table import IMAGE_TOWER, MODELS
from photoorg.vision.shape import WIDTH

# The window and the command line pass these on, and so need their names.
__all__ = ["Annotator", "Catalog", "Gazetteers", "Library", "StandIns"]

StandIns = Mapping[Model[Any], Any]


class Library:
    """The catalog, models and gazetteers of one home. Any thread may use it, and several programs may open it."""

    def __init__(self, home: Home, stand_ins: StandIns | None = None) -> None:
        """Open the catalog, making or repairing it if need be.

        `stand_ins` take the place of these models, which are then never downloaded.
        """
        self.home = home
        self.models = ModelStore(home.shared, stand_ins or {})
        self.vectors = Vectors(home.vectors(self.models.name_in_use(IMAGE_TOWER)), WIDTH)
        self.moment_vectors = Vectors(home.vectors(f"{self.models.name_in_use(IMAGE_TOWER)}-moments"), WIDTH)
        try:
            home.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.catalog = Catalog(home.catalog)
            self.notice = recover(self.catalog)  # tells the user what was repaired; empty if nothing was
            self.annotator = Annotator(self.catalog, self.vectors)
            carry_over_embeddings(home, self.catalog, self.annotator)
        except OSError as error:
            advice = "Make it writable, or set PHOTOORG_HOME to a folder that is."
            raise PhotoorgError(f"The catalog cannot be kept in {home.data}: {error.strerror}. {advice}") from error
        self.gazetteers = Gazetteers(home)

    def revision(self) -> int:
        """A number that goes up with every change, whichever program makes it."""
        return self.catalog.db.rev

    def has_models(self) -> bool:
        """Whether the models for labels and for search by content are ready."""
        return all(self.models.is_ready(model) for model in MODELS)

    def new_refresh(self) -> Refresh:
        """A new `Refresh`, which works off the catalog's to-do list."""
        return Refresh(self.catalog, self.annotator, self.gazetteers)

    def close(self) -> None:
        self.gazetteers.close()
        self.catalog.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
