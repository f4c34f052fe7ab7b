"""Reading float32 tensors from a part of a safetensors file, which its own library cannot open.

Such a file holds the length of its header, the header as JSON, and then the tensors' bytes.
"""

import json
from collections.abc import Callable

import numpy as np

from photoorg.arrays import Floats
from photoorg.models.model import LocalCopy, PublishedFile

_LENGTH_BYTES = 8


def read_tensors(header: LocalCopy, copy: LocalCopy, part: PublishedFile) -> Callable[[str], Floats]:
    """A function from a tensor's name to its values, which it maps into memory from this `copy` of the `part`."""
    with header.path.open("rb") as file:
        length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
        entries = json.loads(file.read(length))
    first_tensor = _LENGTH_BYTES + length  # its offset in the published file, from which the header's offsets count
    shift = copy.start - (part.start or 0)

    def tensor(name: str) -> Floats:
        start, _ = entries[name]["data_offsets"]
        shape = tuple(entries[name]["shape"])
        return np.asarray(np.memmap(copy.path, "<f4", mode="r", offset=first_tensor + start + shift, shape=shape))

    return tensor
