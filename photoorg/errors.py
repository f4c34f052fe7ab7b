"""`PhotoorgError` is for what is the environment's or the input's fault. Any other exception is a bug of ours."""

# The exceptions to catch when reading JSON that may be damaged, or have another shape than expected.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class PhotoorgError(Exception):
    """Its message is one line for the user: what went wrong, and what to do next."""


def reason(error: Exception) -> str:
    """The error's message. For an OSError that is only "Permission denied", without the errno and the file's name."""
    return getattr(error, "strerror", None) or str(error)
