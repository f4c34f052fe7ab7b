"""The table of models. Downloading, PHOTOORG_MODELS, `status` and the credits all follow from a row."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from photoorg.models.model import LocalCopy, Model, PublishedFile
from photoorg.models.tensors import read_tensors
from photoorg.vision import former
from photoorg.vision.encoders import EmbedImage, EmbedText, ImageEncoder, TextEncoder

# SigLIP 2 is published as one file: a header, the text tower, and then the image tower. Each tower is a model of its
# own here, so that labels can start when the smaller has arrived.
_SIGLIP_REPOSITORY = "google/siglip2-base-patch16-224"
_SIGLIP_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
_SIGLIP_HEADER = PublishedFile(
    "model.safetensors", 49_024, "167617e55db5fb474d2078c2644c8cf53bc326a7a79b738054dd1f6acdd00777", start=0
)
_SIGLIP_TEXT = PublishedFile(
    "model.safetensors", 1_129_214_984, "7c168a70cf1f00198775c237a20d458702aeeb62e1c8c381958e50970c9b7d89", 49_024
)
_SIGLIP_IMAGE = PublishedFile(
    "model.safetensors", 371_536_896, "18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5", 1_129_264_008
)
_SIGLIP_TOKENIZER = PublishedFile(
    "tokenizer.model", 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
)


def _prepare_image_tower(copies: Sequence[LocalCopy], folder: Path) -> None:
    from photoorg.vision.prepare import prepare_image_tower  # slow to import, and needed only once

    header, tower = copies
    prepare_image_tower(read_tensors(header, tower, _SIGLIP_IMAGE), folder)


def _prepare_text_tower(copies: Sequence[LocalCopy], folder: Path) -> None:
    from photoorg.vision.prepare import prepare_text_tower

    header, tower, tokenizer = copies
    prepare_text_tower(read_tensors(header, tower, _SIGLIP_TEXT), tokenizer.path, folder)


IMAGE_TOWER = Model[EmbedImage](
    name="siglip2-image-1",  # the last number is ours: it is the version of the prepared files
    title="SigLIP 2",
    maker="Google",
    licence="Apache License 2.0",
    purpose="labels photos",
    repository=_SIGLIP_REPOSITORY,
    revision=_SIGLIP_REVISION,
    files=(_SIGLIP_HEADER, _SIGLIP_IMAGE),
    prepare=_prepare_image_tower,
    load=ImageEncoder,
)
TEXT_TOWER = Model[EmbedText](
    name="siglip2-text-1",
    title="SigLIP 2",
    maker="Google",
    licence="Apache License 2.0",
    purpose="finds photos by what they show",
    repository=_SIGLIP_REPOSITORY,
    revision=_SIGLIP_REVISION,
    files=(_SIGLIP_HEADER, _SIGLIP_TEXT, _SIGLIP_TOKENIZER),
    prepare=_prepare_text_tower,
    load=TextEncoder,
    replaces=(former.FOLDER_NAME, "downloads"),  # 1.0.0's model, and any part of it that was still to be prepared
)

MODELS: tuple[Model[Any], ...] = (IMAGE_TOWER, TEXT_TOWER)
