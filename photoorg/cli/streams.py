"""Standard input and output that never fail on a character which their encoding lacks."""

import codecs
import io
import os
import sys

_NAMES_OR_REPLACE = "photoorg.names_or_replace"


def _as_in_a_file_name(character: str) -> bytes:
    """The bytes that the character has in a file's name, or a question mark if no name here can have it."""
    try:
        return os.fsencode(character)
    except UnicodeEncodeError:
        return b"?"


def _names_or_replace(error: UnicodeError) -> tuple[bytes, int]:
    """The codec error handler: the bytes to write for what could not be encoded, and where to go on."""
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return b"".join(map(_as_in_a_file_name, characters)), error.end


def _set_error_handler(stream: object, name: str) -> None:
    if isinstance(stream, io.TextIOWrapper):  # a program without a console has None
        stream.reconfigure(errors=name)


def make_streams_lenient() -> None:
    """Have "?" written for what cannot be encoded. On POSIX a file's name, which is bytes, passes through unchanged."""
    if os.name == "posix":
        codecs.register_error(_NAMES_OR_REPLACE, _names_or_replace)
        _set_error_handler(sys.stdin, "surrogateescape")
        _set_error_handler(sys.stdout, _NAMES_OR_REPLACE)
    else:
        _set_error_handler(sys.stdin, "replace")
        _set_error_handler(sys.stdout, "replace")
