"""The table of stages. The indexer, `--until`, progress, `status` and retries all follow from a row."""

from photoorg.catalog.tables.texts import TEXT_STAGE
from photoorg.indexing.stages.clips import CLIPS_STAGE, Clips
from photoorg.indexing.stages.embeddings import Embeddings
from photoorg.indexing.stages.stage import PhotoStage, Stage
from photoorg.indexing.stages.text import Text
from photoorg.indexing.stages.thumbnails import Thumbnails
from photoorg.models.table import IMAGE_TOWER, TEXT_TOWER

# The timeline stage works on files, not photos. Its code is in `indexing/reading/`, and the version that read a file is
# in that file's row.
TIMELINE = Stage("timeline", "Reading dates and places", version=1)
THUMBNAILS = PhotoStage("thumbnails", "Making thumbnails", version=1, work=Thumbnails)

# In the order that they run.
PHOTO_STAGES = (
    THUMBNAILS,
    PhotoStage("labels", "Labelling photos", version=1, work=Embeddings,
               models=(IMAGE_TOWER,), search_models=(TEXT_TOWER,)),
    PhotoStage(CLIPS_STAGE, "Looking through clips", version=1, work=Clips, models=(IMAGE_TOWER,), is_late=True),
    PhotoStage(TEXT_STAGE, "Reading text in photos", version=1, work=Text, is_late=True),
)  # fmt: skip

STAGES: dict[str, Stage] = {stage.name: stage for stage in (TIMELINE, *PHOTO_STAGES)}
