"""The log: a rotating file that every process of ours adds to, so that a crash leaves something to go by.

Users send it to strangers. So it holds no queries, positions, names or paths of photos: log counts, times and the names
of our own functions. An exception is written with its type and traceback, but not its message, which may quote them.
"""

import faulthandler
import logging
import os
import sys
import threading
import time
import traceback
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType

MAX_BYTES = 1_000_000  # a file that would grow beyond this is rotated
_OLDER_FILES_KEPT = 2
_LOCK_SECONDS = 0.5  # a record is dropped if the lock takes longer than this to get
_LOG = "photoorg.log"
_CRASHES = "crashes.log"  # the tracebacks of crashes in native code, until the next start moves them to the log

_logger = logging.getLogger("photoorg")
_logger.addHandler(logging.NullHandler())  # or Python would print warnings before the log is started


@dataclass(frozen=True)
class LogSettings:
    folder: Path
    verbose: bool = False  # more detail, and on standard error too


def _without_account_name(text: str) -> str:
    """The text with ~ for the user's home folder, where our code may be installed."""
    return text.replace(os.path.expanduser("~") + os.sep, "~" + os.sep)


def _describe(error: BaseException) -> str:
    """The tracebacks and types of the error and of those that led to it, without their messages."""
    earlier = error.__cause__ or error.__context__
    before = f"{_describe(earlier)}\nThat led to:\n" if earlier else ""
    frames = "".join(traceback.format_tb(error.__traceback__))
    text = f"{before}Most recent call last:\n{frames}{type(error).__name__}"
    if isinstance(error, OSError) and error.errno:
        text += f": {os.strerror(error.errno)}"
    return text


class _Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have cached a traceback there, with the exception's message
        return _without_account_name(super().format(record))

    def formatException(self, info: tuple[object, BaseException | None, object]) -> str:
        return _describe(info[1]) if info[1] else ""


class _SharedFile(logging.Handler):
    """Opens the log anew for each record, under a lock: a file that another process holds open cannot be rotated."""

    def __init__(self, settings: LogSettings) -> None:
        super().__init__()
        self.settings = settings

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler

        from filelock import FileLock

        folder = self.settings.folder
        with (
            suppress(OSError),
            FileLock(folder / ".lock", timeout=_LOCK_SECONDS, mode=0o600),
            closing(
                RotatingFileHandler(
                    folder / _LOG, maxBytes=MAX_BYTES, backupCount=_OLDER_FILES_KEPT, encoding="utf-8", errors="replace"
                )
            ) as file,
        ):
            file.setFormatter(self.formatter)
            if file.shouldRollover(record):
                file.doRollover()
            (folder / _LOG).chmod(0o600)
            print(file.format(record), file=file.stream)  # `file.emit` would print a failure on standard error


def _log_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    _logger.critical("Uncaught error", exc_info=(kind, error, trace))
    sys.__excepthook__(kind, error, trace)


def _log_uncaught_in_thread(uncaught: threading.ExceptHookArgs) -> None:
    _logger.critical("Uncaught error in a thread", exc_info=uncaught.exc_value)
    threading.__excepthook__(uncaught)


def _record_crashes(path: Path) -> None:
    """Move any earlier crash from this file to the log, and have a crash of this process written there."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    if earlier := path.read_text("utf-8", "replace"):
        _logger.critical("A process crashed at %s:\n%s", time.ctime(path.stat().st_mtime), earlier)
        os.truncate(path, 0)
    faulthandler.enable(descriptor)


def start_log(settings: LogSettings) -> None:
    """Start this process's log, with uncaught errors and crashes. An unwritable folder raises no error."""
    _logger.handlers = [_SharedFile(settings)]
    if settings.verbose and sys.stderr:
        # A copy of the stream, since workers silence their own.
        _logger.addHandler(logging.StreamHandler(os.fdopen(os.dup(sys.stderr.fileno()), "w", errors="replace")))
    for handler in _logger.handlers:
        handler.setFormatter(_Formatter())
    _logger.setLevel(logging.DEBUG if settings.verbose else logging.INFO)
    sys.excepthook = _log_uncaught
    threading.excepthook = _log_uncaught_in_thread
    with suppress(OSError):
        settings.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings.folder.mkdir(mode=0o700, exist_ok=True)
        _record_crashes(settings.folder / _CRASHES)


def current_settings() -> LogSettings | None:
    """The settings that this process logs with, to pass on to a worker. None if it keeps no log."""
    return next((handler.settings for handler in _logger.handlers if isinstance(handler, _SharedFile)), None)


def read_log(folder: Path) -> str:
    """The text of any crashes, then of the log's latest file. Empty if there is neither."""
    texts = []
    for name in (_CRASHES, _LOG):
        with suppress(OSError):
            texts.append((folder / name).read_text("utf-8", "replace"))
    return _without_account_name("\n".join(text for text in texts if text))
