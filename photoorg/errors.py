"""The error that is the environment's or the input's fault. Any other exception is a bug of ours."""

# What comes of taking apart JSON that has another shape than it should.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class PhotoorgError(Exception):
    """Its message is one line for the user: what went wrong, and what to do next."""


def reason(error: Exception) -> str:
    """The error's message without its number and its file's name, which the caller says better."""
    return getattr(error, "strerror", None) or str(error)
