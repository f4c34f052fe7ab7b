"""Browsing by year, trip, kind of event, scene, place and keyword. Choosing a row is searching for it."""

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import tip
from photoorg.gui.widgets.icons import GREY, icon
from photoorg.library.queries.facets import Facet, facets

_REFRESH_MS = 1500  # at most this often, while the catalog keeps changing


class _Row(QTreeWidgetItem):
    facet = Facet("", "")
    group = ""


class BrowseTree(QTreeWidget):
    menu_wanted = Signal(str, object, QPoint)  # the group, the facet, and where

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName(self.tr("Browse"))
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._kinds = {
            "favourite": (self.tr("Favourites"), "heart"),
            "video": (self.tr("Videos"), "play"),
            "undated": (self.tr("Undated"), "calendar"),
            "offline": (self.tr("Offline"), "offline"),
            "unreadable": (self.tr("Unreadable"), "alert"),
            "hidden": (self.tr("Hidden"), "hidden"),
        }
        self._groups = {
            "years": (self.tr("Years"), "calendar"),
            "trips": (self.tr("Trips"), "trip"),
            "events": (self.tr("Kinds of event"), "occasion"),
            "scenes": (self.tr("Scenes"), "scene"),
            "places": (self.tr("Places"), "place"),
            "keywords": (self.tr("Keywords"), "keyword"),
            "albums": (self.tr("Albums"), "album"),
            "searches": (self.tr("Saved searches"), "search"),
            "folders": (self.tr("Folders"), "folder"),
        }
        self._rows: dict[str, _Row] = {}
        for key, (name, glyph) in ({"all": (self.tr("All photos"), "photo")} | self._kinds | self._groups).items():
            self._rows[key] = row = _Row(self)
            row.group, row.facet = key, Facet(name, "")
            row.setIcon(0, icon(glyph))
            row.setHidden(True)
        self._is_stale = False
        self._resting = QTimer(self, interval=_REFRESH_MS, singleShot=True)
        self._resting.timeout.connect(lambda: self._refresh() if self._is_stale else None)
        self.itemClicked.connect(self._choose)
        self.itemExpanded.connect(self._show_children)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        session.catalog_changed.connect(self._refresh)
        session.corrected.connect(self._resting.stop)
        session.query_changed.connect(self._mark_query)

    def row(self, group: str, name: str = "") -> QTreeWidgetItem | None:
        parent = self._rows[group]
        children = (parent.child(n) for n in range(parent.childCount()))
        return next((child for child in children if child and child.text(0) == name), None) if name else parent

    def _refresh(self) -> None:
        self._is_stale = self._resting.isActive()
        if not self._is_stale:
            self._resting.start()
            self._session.chores.run(lambda: facets(self._session.library.catalog), self._show, key="facets")

    def _show(self, found: dict[str, list[Facet]]) -> None:
        kinds = {facet.name: facet for facet in found["kinds"]}
        self.setColumnWidth(
            1, self.fontMetrics().horizontalAdvance(f"{kinds['all'].count:,}") + 20 if "all" in kinds else 40
        )
        for key, row in self._rows.items():
            own = kinds.get(key, Facet("", ""))
            is_first = row.isHidden() and key == "years"
            self._fill(row, Facet(row.facet.name, own.query, own.count, found.get(key, [])))
            row.setHidden(not (own.count or row.facet.children))
            row.setExpanded(row.isExpanded() or (is_first and 0 < len(row.facet.children) <= 6))
        self._mark_query(self._session.query)

    def _fill(self, row: _Row, facet: Facet) -> None:
        if facet != row.facet:
            row.facet = facet
            row.setText(0, facet.name)
            row.setToolTip(0, tip(facet.key if row.group == "folders" else facet.name) if row.parent() else "")
            row.setText(1, "" if facet.count is None else f"{facet.count:,}")
            row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            row.setForeground(1, QColor(GREY))
            policy = QTreeWidgetItem.ChildIndicatorPolicy
            row.setChildIndicatorPolicy(policy.ShowIndicator if facet.children else policy.DontShowIndicator)
            if row.isExpanded():
                self._show_children(row)

    def _show_children(self, parent: _Row) -> None:
        """Rows are made only when they can be seen, and reused, so that the tree stays as the user left it."""
        while parent.childCount() > len(parent.facet.children):
            parent.takeChild(parent.childCount() - 1)
        for n, facet in enumerate(parent.facet.children):
            child = parent.child(n) if n < parent.childCount() else _Row(parent)
            assert isinstance(child, _Row)
            child.group = parent.group
            self._fill(child, facet)

    def _choose(self, row: _Row) -> None:
        if row.parent() is None and row.group in self._groups:
            row.setExpanded(not row.isExpanded())
            self._mark_query(self._session.query)
            return
        self._session.search(row.facet.query)
        if self._session.view == "review":
            self._session.show_view("timeline")

    def _mark_query(self, query: str) -> None:
        rows = [row for row in self.selectedItems() if isinstance(row, _Row)]
        if not (query and any(row.facet.query == query for row in rows)):
            self.clearSelection()
            self._rows["all"].setSelected(not query)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and isinstance(row, _Row):
            self._choose(row)
        else:
            super().keyPressEvent(event)

    def _ask_for_menu(self, point: QPoint) -> None:
        if isinstance(row := self.itemAt(point), _Row) and row.facet.key:
            self.menu_wanted.emit(row.group, row.facet, self.viewport().mapToGlobal(point))
