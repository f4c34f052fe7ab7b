"""A view is a row in `table.py`, and its page is the widget that shows it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar, runtime_checkable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from photoorg.gui.commands.commands import Commands
from photoorg.gui.services.pictures import Pictures
from photoorg.gui.services.session import Session
from photoorg.gui.services.thumbnails import Thumbnails
from photoorg.gui.state.view_traits import ViewTraits

Page = TypeVar("Page", bound=QWidget)


@dataclass(frozen=True)
class ViewContext:
    """All that a page may use. It reads the library only by giving a task to one of the session's workers."""

    session: Session
    commands: Commands
    thumbnails: Thumbnails
    pictures: Pictures


@dataclass(frozen=True, kw_only=True)
class View(ViewTraits):
    title: str
    icon: str  # a name in resources/icons.toml
    page: Callable[[ViewContext], QWidget]  # makes the widget; views that give the same one share a widget

    @property
    def translated_title(self) -> str:
        return QCoreApplication.translate("Views", self.title)


@runtime_checkable
class Zoomable(Protocol):
    """A page that has this method is zoomed by the View menu and its keys."""

    def zoom_by(self, factor: float) -> None: ...


class Pages:
    """Each view's page, by the view's name. A page is made when it is first asked for."""

    def __init__(self, views: Sequence[View], context: ViewContext) -> None:
        self.views = {view.name: view for view in views}
        self._context = context
        self._made: dict[Callable[[ViewContext], QWidget], QWidget] = {}

    def __getitem__(self, name: str) -> QWidget:
        make = self.views[name].page
        if make not in self._made:
            self._made[make] = make(self._context)
        return self._made[make]

    def get(self, name: str, kind: type[Page]) -> Page:
        """Like `pages[name]`, for a caller that knows the page's class and needs it typed as such."""
        page = self[name]
        assert isinstance(page, kind)
        return page
