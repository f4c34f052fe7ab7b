"""Taking the user's work elsewhere: XMP sidecars beside the photos, and copies in a folder."""

import itertools
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from photoorg.atomic import replacing
from photoorg.catalog import fields
from photoorg.catalog.fields import Subject
from photoorg.catalog.said import SaidOf
from photoorg.clock import Precision, iso_text, offset_text
from photoorg.errors import PhotoorgError, reason
from photoorg.library import browse
from photoorg.library.library import Library
from photoorg.library.workers import Pool
from photoorg.media import renditions, sidecar
from photoorg.media.inheritance import own_sidecar
from photoorg.media.sidecar import Description

Progress = Callable[[int, int], None]

_DATE_TAKEN, _OFFSET_TAKEN = 0x9003, 0x9011


@dataclass(frozen=True)
class ExportOptions:
    long_side: int | None = None
    keep_location: bool = True

    @property
    def copies_originals(self) -> bool:
        return self.keep_location and not self.long_side


@dataclass
class Written:
    count: int = 0
    problems: list[str] = field(default_factory=list)


def _dated(description: Description, photo: browse.Photo) -> Description:
    offset = offset_text(photo.utc_offset) if photo.utc_offset is not None and not photo.precision else ""
    return replace(
        description, clock=photo.taken.isoformat(), taken=iso_text(photo.taken, photo.precision, "T") + offset
    )


def _description(photo: browse.Photo, event: browse.Event, said: SaidOf, writer: str) -> Description:
    notes = photo.notes
    place = photo.place if photo.location_source != "estimated" else None
    removed = [keyword for keyword, is_on in said.each(fields.KEYWORD).items() if not is_on]
    corrections: dict[str, Any] = {
        "scene": notes.scenes,
        "keyword": dict.fromkeys(removed, False),
        "album": dict.fromkeys(notes.albums, True),
        "favourite": photo.is_favourite,
        "hidden": photo.is_hidden,
        "turn": photo.turn,
        "place": notes.place,
        "no_position": said.get(fields.POSITION) == fields.NOWHERE,
        "event_title": event.title if event.title_source == "user" else "",
        "event_label": event.label.id if event.label and event.label.is_users else "",
    }
    labels = [("Scene", scene.name) for scene in photo.scenes] + [("Album", album) for album in notes.albums]
    labels += [("Occasion", event.label.name)] if event.label else []
    description = Description(
        writer=writer,
        keywords=tuple(notes.keywords),
        removed_keywords=tuple(removed),
        labels=(*labels, *[("Event", event.title)] * (photo.precision < Precision.NONE)),
        event=event.title,
        caption=notes.caption if notes.caption or said.each(fields.CAPTION) else None,
        rating=photo.rating if photo.rating or said.each(fields.RATING) else None,
        position=(photo.lat, photo.lon) if place and photo.lat is not None and photo.lon is not None else None,
        place=(place.name, place.area.town, place.area.region, place.area.country) if place else None,
        corrections={key: value for key, value in corrections.items() if value},
    )
    return _dated(description, photo) if photo.time_source in ("user", "takeout") else description


def _described(library: Library, ids: Sequence[int]) -> Iterator[tuple[browse.Photo, Description]]:
    for at in range(0, len(ids), 500):
        photos = list(browse.photos(library, ids[at : at + 500]))
        said = library.catalog.said.about(Subject.PHOTO, ids[at : at + 500])
        events = {event.id: event for event in browse.events(library, {photo.event for photo in photos})}
        yield from (
            (p, _description(p, events[p.event], said[p.id], library.catalog.writer_name(p.id)))
            for p in photos
            if p.event in events
        )


def _write_beside(files: Iterable[tuple[Path, Path]], description: Description) -> Written:
    """Each file comes with the one whose sidecar it starts from."""
    written = Written()
    for path, original in files:
        try:
            written.count += path.exists() and sidecar.write_sidecar(path, description, original)
        except (PhotoorgError, OSError) as error:
            written.problems.append(f"{original}: {reason(error)}.")
    return written


def _write_sidecars(job: tuple[browse.Photo, Description]) -> Written:
    photo, description = job
    return _write_beside(((path, path) for path in map(Path, photo.files)), description)


def _claim(wanted: Sequence[Path]) -> list[Path]:
    """Names that no file had, claimed by creating them. All get the same number, so that companions stay a pair."""
    for number in itertools.count(1):
        targets = [path if number == 1 else path.with_stem(f"{path.stem} ({number})") for path in wanted]
        if any(own_sidecar(target) or target.with_suffix(".xmp").exists() for target in targets):
            continue
        with suppress(FileExistsError), ExitStack() as undo:
            for target in targets:
                target.touch(exist_ok=False)
                undo.callback(target.unlink)
            undo.pop_all()
            break
    return targets


@contextmanager
def _new_files(wanted: Sequence[Path]) -> Iterator[list[Path]]:
    """All are removed again if one fails."""
    targets = _claim(wanted)
    try:
        yield targets
    except BaseException:
        for target in targets:
            target.unlink()
        raise


def _originals(photo: browse.Photo) -> list[Path]:
    """Its companions and edited twins, and one of each set of copies."""
    by_name = {path.name.lower(): path for path in map(Path, reversed(photo.files)) if path.exists()}
    by_content = {(path.suffix.lower(), path.stat().st_size): path for path in by_name.values()}
    return list(by_content.values()) or [Path(photo.files[0])]


def _export(job: tuple[browse.Photo, Description, Path, ExportOptions]) -> Written:
    photo, description, folder, options = job
    if photo.is_offline:
        return Written(0, [f"{photo.files[0]}: it is offline."])
    if photo.is_video and not options.keep_location:
        return Written(0, [f"{photo.files[0]}: the location cannot be removed from a video, so it was left out."])
    try:
        if options.copies_originals or photo.is_video:
            sources = _originals(photo)
            with _new_files([folder / source.name for source in sources]) as targets:
                for source, target in zip(sources, targets, strict=True):
                    with replacing(target) as draft:
                        shutil.copy2(source, draft)
            return Written(1, _write_beside(zip(targets, sources, strict=True), description).problems)
        with _new_files([folder / f"{Path(photo.files[0]).stem}.jpg"]) as (target,), replacing(target) as draft:
            _render(photo, description, options, draft)
    except (PhotoorgError, OSError) as error:
        return Written(0, [f"{photo.files[0]}: {reason(error)}."])
    return Written(1)


def _render(photo: browse.Photo, description: Description, options: ExportOptions, target: Path) -> None:
    is_timed = photo.precision == Precision.SECOND
    kept = {key: value for key, value in description.corrections.items() if key in ("scene", "event_label")}
    description = replace(description, writer="", corrections=kept)
    if photo.precision < Precision.NONE:
        description = _dated(description, photo)
    if not options.keep_location:  # titles name places too
        scenes = tuple(label for label in description.labels if label[0] == "Scene")
        description = replace(description, position=None, place=None, event=None, labels=scenes)
    exif = {_DATE_TAKEN: f"{photo.taken:%Y:%m:%d %H:%M:%S}"} if is_timed else {}
    exif |= {_OFFSET_TAKEN: offset_text(photo.utc_offset)} if is_timed and photo.utc_offset is not None else {}
    renditions.save_copy(photo.files[0], target, options.long_side, photo.turn, sidecar.merged(b"", description), exif)


def _run(
    function: Callable[[Any], Written], jobs: Iterator[tuple[Any, ...]], total: int, progress: Progress
) -> Written:
    written, done = Written(), 0
    with closing(Pool()) as pool:
        for batch in pool.map(function, jobs, 1 if function is _export else 50, may_hang=False):
            for job, result in batch:
                one = result if isinstance(result, Written) else Written(0, [f"{job[0].files[0]}: {result}."])
                written.count += one.count
                written.problems += one.problems
            progress(done := done + len(batch), total)
    return written


def write_sidecars(library: Library, ids: Sequence[int], progress: Progress = lambda done, total: None) -> Written:
    """Beside each file of these photos that is within reach. The photos themselves are never written."""
    jobs = (job for job in _described(library, ids) if not job[0].is_offline)
    return _run(_write_sidecars, jobs, len(ids), progress)


def export(
    library: Library,
    ids: Sequence[int],
    folder: Path,
    options: ExportOptions,
    progress: Progress = lambda done, total: None,
) -> Written:
    """The originals with sidecars; or, resized or without location, new JPEGs. Nothing is ever overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PhotoorgError(f"The folder {folder} cannot be made: {error.strerror}.") from error
    return _run(_export, ((*job, folder, options) for job in _described(library, ids)), len(ids), progress)
