"""Standard streams that never fail: not for being closed, nor on a character which their encoding lacks."""

import codecs
import io
import os
import sys

_FILE_NAME_HANDLER = "photoorg.names_or_replace"  # the name that our codec error handler is registered under
_STDERR_DESCRIPTOR = 2  # the highest of the three standard ones


def _file_name_bytes(character: str) -> bytes:
    """The character in the file system's encoding, or a question mark if that encoding lacks it too."""
    try:
        return os.fsencode(character)
    except UnicodeEncodeError:
        return b"?"


def _handle_encoding_error(error: UnicodeError) -> tuple[bytes, int]:
    """Return the bytes to write for what could not be encoded, and the index in the text to go on from."""
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return b"".join(map(_file_name_bytes, characters)), error.end


def _set_error_handler(stream: object, name: str) -> None:
    if isinstance(stream, io.TextIOWrapper):  # in a program without a console, the streams are None
        stream.reconfigure(errors=name)


def make_streams_lenient() -> None:
    """Have "?" written for what cannot be encoded. On POSIX a file's name, which is bytes, passes through unchanged."""
    if os.name == "posix":
        codecs.register_error(_FILE_NAME_HANDLER, _handle_encoding_error)
        _set_error_handler(sys.stdin, "surrogateescape")
        _set_error_handler(sys.stdout, _FILE_NAME_HANDLER)
    else:
        _set_error_handler(sys.stdin, "replace")
        _set_error_handler(sys.stdout, "replace")


def fill_standard_streams() -> None:
    """Open the null device in the place of each standard stream that is closed.

    A newly opened file gets the lowest free descriptor, so a pipe to a worker would otherwise become that stream.
    """
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STDERR_DESCRIPTOR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
