import logging

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from photoorg import logs
from photoorg.errors import PhotoorgError


@pytest.fixture
def log(house, monkeypatch):
    """This process logs to the house's folder, without the hooks that `start_log` would leave behind."""
    house.home.logs.mkdir()
    handler = logs._SharedFile(logs.LogSettings(house.home.logs))
    handler.setFormatter(logs._Formatter())
    monkeypatch.setattr(logging.getLogger("photoorg"), "handlers", [handler])


def test_the_log_is_shown_at_its_end_and_can_be_copied_and_found(user, house, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    text = "".join(f"<b>line {number}</b>\n" for number in range(500))
    house.home.logs.mkdir()
    (house.home.logs / "photoorg.log").write_text(text)
    user.launch().menu("log")
    dialog = user.dialog()
    bar = dialog.text.verticalScrollBar()
    assert (dialog.text.toPlainText(), dialog.text.isReadOnly()) == (text, True)
    assert bar.maximum() > 0 and bar.value() == bar.maximum()
    user.click(dialog.copy_button)
    user.click(dialog.folder_button)
    assert (QApplication.clipboard().text(), opened) == (text, [str(house.home.logs)])
    QApplication.clipboard().clear()
    user.accept()


def test_with_no_log_there_is_nothing_to_copy(user):
    user.launch().menu("log")
    assert not user.dialog().copy_button.isEnabled()
    user.accept()


@pytest.mark.parametrize("kind", [ValueError, PhotoorgError, OSError])
def test_a_tasks_error_is_logged_without_what_it_says(user, house, log, kind):
    path = str(house.folder / "secret.jpg")

    def fail(library):
        raise kind(path)

    user.launch().session.lookups.run(fail)
    user.wait(lambda: "error" in user.display.notices.shown)
    user.menu("log")
    text = user.dialog().text.toPlainText()
    assert kind.__name__ in text and "secret" not in text
    user.accept()
