"""The Qt application around the window."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from photoorg import __version__
from photoorg.errors import PhotoorgError
from photoorg.gui.window import Window
from photoorg.home import Home
from photoorg.library.library import Library
from photoorg.shipped import APP_ID, RESOURCES

_GIL_SWITCH_SECONDS = 0.0005  # how long painting waits for the GIL, each time that a background thread has it


def create_application() -> QApplication:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("photoorg")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName(APP_ID)
    application.setWindowIcon(QIcon(str(RESOURCES / "app.svg")))
    translation_folders = {
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
        "photoorg": str(RESOURCES / "translations"),
    }
    for name, folder in translation_folders.items():
        translator = QTranslator(application)
        if translator.load(QLocale(), name, "_", folder):
            application.installTranslator(translator)
    sys.setswitchinterval(_GIL_SWITCH_SECONDS)
    return application


def _show_unless_in_terminal(error: PhotoorgError) -> None:
    """Show the error in a message box, unless there is a terminal to print it in, or no screen."""
    is_in_terminal = sys.stderr is not None and sys.stderr.isatty()
    if is_in_terminal or QApplication.platformName() == "offscreen":
        return
    box = QMessageBox(QMessageBox.Icon.Warning, "photoorg", str(error))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def run(folders: Sequence[Path]) -> int:
    """Open the window on these folders, and return the exit status once it is closed."""
    application = create_application()
    try:
        library = Library(Home.from_environment())
    except PhotoorgError as error:  # with no library there is no window to hold a notice
        _show_unless_in_terminal(error)
        raise
    with library:
        window = Window(library)
        window.show()
        window.start(folders)
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: window.close())
        try:
            return application.exec()
        finally:
            window.close()
