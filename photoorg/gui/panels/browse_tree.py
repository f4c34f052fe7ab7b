"""Browsing by kind of photo, year, trip, kind of event, scene, place, keyword, album, saved search and folder.

Each row shows a facet: a name, a count of photos, and a query. Choosing the row searches for that query.
"""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from photoorg.gui.commands.commands import Commands
from photoorg.gui.panels.facet_menu import FacetMenu
from photoorg.gui.services.session import Session
from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.widgets.controls import tooltip
from photoorg.gui.widgets.icons import GREY, icon
from photoorg.library.queries.facets import Facet, Group, Kind, facets

_REFRESH_MS = 1500  # while the catalog keeps changing, the tree is refreshed at most this often
_MOST_YEARS_OPENED = 6  # the list of years starts expanded if it has no more than this
_COUNT_PADDING = 20  # pixels
_EMPTY_COUNT_WIDTH = 20  # pixels, when there are no photos to count
_NO_FACET = Facet(name="", query="")
_NAME_COLUMN = 0
_COUNT_COLUMN = 1


class _Row(QTreeWidgetItem):
    facet = _NO_FACET
    group = ""  # for a top row, its Kind or Group; for any other, that of the top row above it


class BrowseTree(QTreeWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._commands = commands
        self.setAccessibleName(self.tr("Browse"))
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._top_rows: dict[str, _Row] = {}
        self._add_top_row(Kind.ALL, self.tr("All photos"), "photo")
        self._add_top_row(Kind.FAVOURITE, self.tr("Favourites"), "heart")
        self._add_top_row(Kind.VIDEO, self.tr("Videos"), "play")
        self._add_top_row(Kind.UNDATED, self.tr("Undated"), "calendar")
        self._add_top_row(Kind.OFFLINE, self.tr("Offline"), "offline")
        self._add_top_row(Kind.UNREADABLE, self.tr("Unreadable"), "alert")
        self._add_top_row(Kind.HIDDEN, self.tr("Hidden"), "hidden")
        self._add_top_row(Group.YEARS, self.tr("Years"), "calendar")
        self._add_top_row(Group.TRIPS, self.tr("Trips"), "trip")
        self._add_top_row(Group.EVENTS, self.tr("Kinds of event"), "occasion")
        self._add_top_row(Group.SCENES, self.tr("Scenes"), "scene")
        self._add_top_row(Group.PLACES, self.tr("Places"), "place")
        self._add_top_row(Group.KEYWORDS, self.tr("Keywords"), "keyword")
        self._add_top_row(Group.ALBUMS, self.tr("Albums"), "album")
        self._add_top_row(Group.SEARCHES, self.tr("Saved searches"), "search")
        self._add_top_row(Group.FOLDERS, self.tr("Folders"), "folder")
        self._is_stale = False  # the catalog changed during the cooldown
        self._cooldown = QTimer(self, interval=_REFRESH_MS, singleShot=True)
        self._cooldown.timeout.connect(self._refresh_if_stale)
        self.itemClicked.connect(self._choose)
        self.itemExpanded.connect(self._show_children)
        self.customContextMenuRequested.connect(self._show_menu)
        session.catalog_changed.connect(self._refresh)
        session.corrected.connect(self._cooldown.stop)  # so that the user's own changes show at once
        session.query_changed.connect(self._update_highlight)

    def _add_top_row(self, key: str, name: str, glyph: str) -> None:
        row = _Row(self)
        row.group = key
        row.facet = Facet(name, query="")
        row.setIcon(_NAME_COLUMN, icon(glyph))
        row.setHidden(True)
        self._top_rows[key] = row

    def row(self, group: str, name: str = "") -> QTreeWidgetItem | None:
        """A top row or, given a name, the row of that name under it. It is for tests."""
        parent = self._top_rows[group]
        if not name:
            return parent
        for index in range(parent.childCount()):
            child = parent.child(index)
            if child and child.text(_NAME_COLUMN) == name:
                return child
        return None

    def _refresh(self) -> None:
        """Read the facets again: now or, if they were read a moment ago, when the cooldown ends."""
        self._is_stale = self._cooldown.isActive()
        if not self._is_stale:
            self._cooldown.start()
            self._session.slow_reads.run(lambda library: facets(library.catalog), self._show, key="facets")

    def _refresh_if_stale(self) -> None:
        if self._is_stale:
            self._refresh()

    def _show(self, found: dict[str, list[Facet]]) -> None:
        kinds = {facet.name: facet for facet in found[Group.KINDS]}
        self._fit_count_column(kinds.get(Kind.ALL))
        for key, row in self._top_rows.items():
            # A top row is either a Kind, which has a query and a count, or a Group, which has only children.
            kind = kinds.get(key, _NO_FACET)
            children = found.get(key, [])
            was_hidden = row.isHidden()
            self._fill(row, Facet(row.facet.name, kind.query, kind.count, children))
            row.setHidden(not (kind.count or children))
            if key == Group.YEARS and was_hidden and 0 < len(children) <= _MOST_YEARS_OPENED:
                row.setExpanded(True)
        self._update_highlight(self._session.state.query)

    def _fit_count_column(self, all_photos: Facet | None) -> None:
        """Make the column of counts wide enough for the count of all the photos."""
        width = self.fontMetrics().horizontalAdvance(f"{all_photos.count:,}") if all_photos else _EMPTY_COUNT_WIDTH
        self.setColumnWidth(_COUNT_COLUMN, width + _COUNT_PADDING)

    def _fill(self, row: _Row, facet: Facet) -> None:
        if facet == row.facet:
            return
        row.facet = facet
        row.setText(_NAME_COLUMN, facet.name)
        if row.parent():
            full_name = facet.key if row.group == Group.FOLDERS else facet.name  # a folder's key is its path
            row.setToolTip(_NAME_COLUMN, tooltip(full_name))
        row.setText(_COUNT_COLUMN, "" if facet.count is None else f"{facet.count:,}")
        row.setTextAlignment(_COUNT_COLUMN, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        row.setForeground(_COUNT_COLUMN, QColor(GREY))
        policy = QTreeWidgetItem.ChildIndicatorPolicy
        row.setChildIndicatorPolicy(policy.ShowIndicator if facet.children else policy.DontShowIndicator)
        if row.isExpanded():
            self._show_children(row)

    def _show_children(self, parent: _Row) -> None:
        """Rows are made only when they can be seen, and reused, so that the tree stays as the user left it."""
        while parent.childCount() > len(parent.facet.children):
            parent.takeChild(parent.childCount() - 1)
        for index, facet in enumerate(parent.facet.children):
            child = parent.child(index) if index < parent.childCount() else _Row(parent)
            assert isinstance(child, _Row)
            child.group = parent.group
            self._fill(child, facet)

    def _choose(self, row: _Row) -> None:
        is_group_heading = row.parent() is None and row.group in tuple(Group)
        if is_group_heading:
            row.setExpanded(not row.isExpanded())
            self._update_highlight(self._session.state.query)
            return
        self._session.search(row.facet.query, shown_as=row.facet.shown_query)
        if not self._session.state.view.follows_search:
            self._session.show_view(ViewName.TIMELINE)

    def _update_highlight(self, query: str) -> None:
        """Keep the selected row highlighted only if this is its query. With no query, highlight "All photos"."""
        rows = [row for row in self.selectedItems() if isinstance(row, _Row)]
        if not (query and any(row.facet.query == query for row in rows)):
            self.clearSelection()
            self._top_rows[Kind.ALL].setSelected(not query)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentItem()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and isinstance(row, _Row):
            self._choose(row)
        else:
            super().keyPressEvent(event)

    def _show_menu(self, point: QPoint) -> None:
        row = self.itemAt(point)
        if isinstance(row, _Row) and row.facet.key:  # only what can be renamed or removed has a key
            FacetMenu(row.group, row.facet, self._commands, self.window()).popup(self.viewport().mapToGlobal(point))
