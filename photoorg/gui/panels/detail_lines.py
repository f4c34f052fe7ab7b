"""The inspector's rows about the selected photos: their date, place, camera, files, problems and why they matched."""

from pathlib import PurePath

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from photoorg.clock import Precision, dates_text, minutes_and_seconds, offset_text, to_clock
from photoorg.gui.widgets.controls import Action, icon_label, joined, label, tool_button, tooltip
from photoorg.gui.widgets.layouts import STRETCH, column, row
from photoorg.library.queries.browse import DateSource, LocationSource, Photo
from photoorg.library.queries.details import Details
from photoorg.text import readable

_MOST_CAMERAS_NAMED = 3
# Gaps, in pixels
_ABOVE_TEXT = 2
_ABOVE_ICON = 3
_AFTER_ICON = 2


def _as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


class DetailLine(QWidget):
    """A row with an icon, a main text, a muted note, and perhaps an edit button. It hides if the text is empty."""

    def __init__(self, glyph: str, edit: Action | None = None) -> None:
        super().__init__()
        self.main = label(wrap=True)
        self.note = label(muted=True, scale=0.9, wrap=True)
        self.button = tool_button("edit", edit.text, edit.run, size=14) if edit else None
        icon = column(_ABOVE_ICON, icon_label(glyph), STRETCH)
        texts = column(_ABOVE_TEXT, self.main, self.note, spacing=1)
        layout = row(icon, _AFTER_ICON, texts, column(self.button, STRETCH))
        layout.setStretchFactor(texts, 1)
        self.setLayout(layout)

    def set_texts(self, main: str, note: str = "") -> None:
        self.main.setText(main)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.setVisible(bool(main))


class MatchLine(DetailLine):
    def show_reasons(self, reasons: list[str]) -> None:
        if reasons:
            self.set_texts(self.tr("Why it matched"), "\n".join(map(_as_sentence, reasons)))
        else:
            self.set_texts("")


class ProblemLine(DetailLine):
    def show_details(self, details: Details) -> None:
        first = details.photos[0]
        if len(details.ids) > 1:
            self.set_texts("")
        elif first.is_offline:
            self.set_texts(self.tr("Offline: its drive is not connected, or it is only in the cloud"))
        else:
            self.set_texts(_as_sentence(first.problem))


class CameraLine(DetailLine):
    def show_details(self, details: Details) -> None:
        names = sorted({photo.camera for photo in details.photos if photo.camera})
        cameras = ", ".join(names[:_MOST_CAMERAS_NAMED])
        if len(details.ids) > 1:
            self.set_texts(cameras)
            return
        photo = details.photos[0]
        size = f"{photo.width} × {photo.height}" if photo.width else ""
        length = minutes_and_seconds(photo.seconds) if photo.is_video else ""
        if cameras:
            self.set_texts(cameras, joined(photo.exposure, length, size, separator="\n"))
        else:
            self.set_texts(size, joined(photo.exposure, length, separator="\n"))


class FilesLine(DetailLine):
    def show_details(self, details: Details) -> None:
        if len(details.ids) > 1:
            self.set_texts("")
            return
        files = details.photos[0].files
        others = "\n".join(readable(file) for file in files[1:])
        self.set_texts(readable(PurePath(files[0]).parent.name), self.tr("Also:\n{}").format(others) if others else "")
        self.setToolTip(tooltip(readable("\n".join(files))))


class DateLine(DetailLine):
    def _source_text(self, photo: Photo) -> str:
        texts = {
            DateSource.USER: self.tr("Set by you"),
            DateSource.SIDECAR: self.tr("From its sidecar"),
            DateSource.EXIF: self.tr("From the camera"),
            DateSource.VIDEO: self.tr("From the camera"),
            DateSource.TAKEOUT: self.tr("From Google Takeout"),
            DateSource.NAME: self.tr("From the file's name"),
            DateSource.EDITED: self.tr("When it was last edited"),
            DateSource.FOLDER: self.tr("From the folder's name"),
            DateSource.FILE: self.tr("Its file was saved on {}").format(dates_text(to_clock(photo.taken))),
        }
        return texts[photo.time_source]

    def show_details(self, details: Details) -> None:
        first = details.photos[0]
        clocks = [to_clock(photo.taken) for photo in details.photos if photo.precision != Precision.NONE]
        dates = dates_text(min(clocks), max(clocks), first.precision) if clocks else self.tr("No date")
        if len(details.ids) > 1:
            self.set_texts(dates)
            return
        if first.precision == Precision.SECOND:
            day = QLocale().standaloneDayName(first.taken.isoweekday(), QLocale.FormatType.ShortFormat)
            dates = f"{day} {dates}, {first.taken:%H:%M}"
        zone = f"UTC{offset_text(first.utc_offset)}" if first.utc_offset is not None else ""
        self.set_texts(dates, joined(self._source_text(first), zone))


class PlaceLine(DetailLine):
    def _source_text(self, photo: Photo) -> str:
        texts = {
            LocationSource.RECORDED: self.tr("Recorded with the photo"),
            LocationSource.ESTIMATED: self.tr("Estimated from photos taken around then"),
            LocationSource.TRACK: self.tr("From a GPX track"),
            LocationSource.USER: self.tr("Set by you"),
        }
        return texts[photo.location_source] if photo.location_source else ""

    def show_details(self, details: Details) -> None:
        first = details.photos[0]
        places = list(dict.fromkeys(photo.place.text for photo in details.photos if photo.place))
        position = f"{first.lat:.4f}, {first.lon:.4f}" if first.lat is not None else ""
        if len(places) > 1:
            self.set_texts(places[0], self.tr("And {} more").format(len(places) - 1))
        elif places:
            self.set_texts(places[0], self._source_text(first))
        elif len(details.events) == 1 and (sight := details.events[0].looks_like):
            guess = self.tr("A guess, to confirm in Review")
            whereabouts = sight.text.removeprefix(sight.name).removeprefix(", ")
            self.set_texts(self.tr("Looks like {}").format(sight.spoken), joined(whereabouts, guess, separator="\n"))
        else:
            self.set_texts(position or self.tr("No place"), self._source_text(first))
        nearby = first.place.nearby if first.place else ""
        self.setToolTip(tooltip(joined(position, nearby, separator="\n")))
