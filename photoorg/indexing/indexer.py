"""Bringing the catalog up to date. Each stage does what is missing or stale, so it can be stopped at any moment."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from photoorg.arrays import Mask, run_bounds, spread_in_runs
from photoorg.catalog.snapshot import Snapshot
from photoorg.errors import PhotoorgError
from photoorg.indexing.fetching import Fetch
from photoorg.indexing.names import index_names_if_stale
from photoorg.indexing.progress import DOWNLOADING, GROUPING, TOWNS, Reporter, Throttled
from photoorg.indexing.reading.timeline import FileReading
from photoorg.indexing.runner import StageRunner
from photoorg.indexing.stages.stage import PhotoStage, Stage, StageContext
from photoorg.indexing.stages.table import PHOTO_STAGES, THUMBNAILS, TIMELINE
from photoorg.inference.gazetteers import Gazetteers
from photoorg.inference.refresh import Refresh
from photoorg.models.model import Model

# If more photos than this wait for a model, a preview comes first: a few photos of each event go through every stage.
_PREVIEW_ABOVE = 1000
_PREVIEW_PER_EVENT = 4
# Seconds between updates of what can be seen while a stage runs
_TIMELINE_UPDATE_SECONDS = 0.5
_WATCHED_UPDATE_SECONDS = 1  # in the stages after the timeline, if somebody is looking
_UNWATCHED_UPDATE_SECONDS = 20  # and if nobody is

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    scan: Sequence[str] = ()  # folders to look through; with none, only what the catalog knows to be stale is done
    until: Stage | None = None  # the last stage to run; None for all
    download_model: bool = True
    watched: bool = False  # somebody is looking: show partial results early, at some cost in total time
    leaves_late_stages: bool = False  # skip the late stages, so that the summary need not wait for them


@dataclass(frozen=True)
class Summary:
    read: int = 0  # how many files were read
    model_problem: str = ""  # why a model could not be downloaded or loaded, for the user
    learned: str = ""  # what the lessons from corrections changed, before the stages after the timeline ran
    has_left_work: bool = False  # it skipped the late stages, and they have photos to do


def _photo_stages_until(last: Stage | None) -> Sequence[PhotoStage]:
    if last is None:
        return PHOTO_STAGES
    if last == TIMELINE:
        return ()
    return PHOTO_STAGES[: PHOTO_STAGES.index(last) + 1]


def _few_of_each_event(snapshot: Snapshot) -> Mask:
    """By photo id, whether it is one of a few spread evenly through its event: enough for a first label and cover."""
    ids = np.flatnonzero(snapshot.listed)
    ids = ids[np.lexsort((snapshot.photos.instant[ids], snapshot.photos.event[ids]))]  # by event, then by time
    event_sizes = np.diff(run_bounds(snapshot.photos.event[ids]))
    chosen = np.zeros_like(snapshot.listed)
    chosen[ids] = spread_in_runs(event_sizes, _PREVIEW_PER_EVENT)
    return chosen


class Indexer:
    """One run through the stages."""

    def __init__(
        self, request: Request, context: StageContext, refresh: Refresh, gazetteers: Gazetteers, reporter: Reporter
    ) -> None:
        self._request = request
        self._context = context
        self._catalog = context.catalog
        self._refresh = refresh
        self._gazetteers = gazetteers
        self._reporter = reporter
        self._early_thumbnails = StageRunner(THUMBNAILS, context, reporter)  # for photos on screen, out of turn
        self._model_problems: dict[str, str] = {}  # by the name of the stage that cannot run
        self._fetches: dict[Model[Any], Fetch] = {}

    # The timeline

    def _prepare_towns(self) -> None:
        """Prepare the gazetteer of towns now, if it is needed. Done on first use, it would hold up a transaction."""
        if not self._gazetteers.are_towns_ready() and self._catalog.photos.any_located():
            self._reporter.tell(TOWNS)
            self._gazetteers.current()  # the first call prepares the towns, which takes seconds

    def _make_thumbnails_on_screen(self) -> None:
        on_screen = self._reporter.on_screen
        photos = self._catalog.photos.by_id(on_screen)
        thumbnail_of = self._early_thumbnails.work.thumbnail_of
        lacking = [id for id in on_screen if id in photos and not os.path.exists(thumbnail_of(photos[id]))]
        self._early_thumbnails.do_now(lacking)

    def _keep_up(self) -> None:
        """Do what the user is waiting for: the stale work, such as a correction's, and the thumbnails on screen."""
        self._refresh.everything()
        self._make_thumbnails_on_screen()

    def _show_timeline_so_far(self) -> None:
        self._refresh.photos()  # first, since only their rows tell whether any photo has a position
        self._prepare_towns()
        self._keep_up()

    def _group_into_events(self) -> None:
        self._refresh.notice_gazetteers()
        self._refresh.photos()
        self._prepare_towns()
        self._refresh.everything(lambda: self._reporter.tell(GROUPING))

    # The stages after it

    def _start_fetching(self, models: Sequence[Model[Any]]) -> None:
        """Start to download those of the models that are not here, if that is allowed."""
        store = self._context.models
        for model in models:
            if self._request.download_model and model not in self._fetches and not store.is_ready(model):
                self._fetches[model] = Fetch(store, model)

    def _wait_for(self, models: Sequence[Model[Any]]) -> None:
        """Wait for the downloads of these models, keeping up with the user meanwhile."""
        keep_up = Throttled(_TIMELINE_UPDATE_SECONDS, self._keep_up)

        def report(done: int, total: int) -> None:
            self._reporter.tell(DOWNLOADING, done, total)
            keep_up()

        for model in models:
            if model in self._fetches:
                self._fetches[model].wait(report)

    @contextmanager
    def _noting_model_problems(self, stage: PhotoStage) -> Iterator[None]:
        """If the block cannot get a model, keep the reason for the summary and go on."""
        try:
            yield
        except PhotoorgError as error:
            _log.warning("Stage %s is without its model", stage.name, exc_info=True)
            self._model_problems[stage.name] = str(error)

    def _load_models(self, runner: StageRunner) -> bool:
        """Fetch the stage's models, and load them if it has photos to do. Returns whether the stage can run.

        A model that cannot be had stops its own stage, and no other.
        """
        stage = runner.stage
        if stage.name in self._model_problems:
            return False
        self._context.pool.end_processes()  # a model needs the workers' memory
        snapshot = self._catalog.snapshot()
        if not runner.work.applies_to(self._catalog, snapshot).any():
            return False
        with self._noting_model_problems(stage):
            self._start_fetching(stage.models)  # even if every photo has its result, so that new ones need no network
            self._wait_for(stage.models)
            if not all(self._context.models.is_ready(model) for model in stage.models):
                return False
            self._start_fetching(stage.search_models)
            if runner.has_work(snapshot):
                runner.start()
        return stage.name not in self._model_problems

    def _run_stage(self, runner: StageRunner, among: Mask | None = None) -> None:
        may_lack_a_model = bool(runner.stage.models) or runner.stage.is_late  # the text stage's come with a package
        if may_lack_a_model and not self._load_models(runner):
            return
        seconds = _WATCHED_UPDATE_SECONDS if self._request.watched else _UNWATCHED_UPDATE_SECONDS
        runner.do_missing(
            after_batch=Throttled(seconds, self._refresh.everything), after_round=self._refresh.everything, among=among
        )

    def _run_early_stages(self, runners: Sequence[StageRunner]) -> None:
        snapshot = self._catalog.snapshot()
        if any(runner.missing(snapshot).sum() > _PREVIEW_ABOVE for runner in runners if runner.stage.models):
            preview = _few_of_each_event(snapshot)
            for runner in runners:
                self._run_stage(runner, among=preview)
        for runner in runners:
            self._run_stage(runner)
        for runner in runners:
            runner.work.finish()
        self._refresh.everything()

    def _can_do_any(self, runners: Sequence[StageRunner]) -> bool:
        """Whether any of these stages has both its models and photos to do."""
        snapshot = self._catalog.snapshot()
        is_ready = self._context.models.is_ready
        return any(all(map(is_ready, runner.stage.models)) and runner.has_work(snapshot) for runner in runners)

    def _run_late_stages(self, runners: Sequence[StageRunner]) -> None:
        for runner in runners:
            self._run_stage(runner)
            runner.work.finish()
        self._refresh.everything()

    def run(self) -> Summary:
        index_names_if_stale(self._catalog)
        update = self._show_timeline_so_far if self._request.watched else self._refresh.photos
        after_batch = Throttled(_TIMELINE_UPDATE_SECONDS, update)
        reading = FileReading(self._catalog, self._context.home, self._context.pool, self._reporter, after_batch)
        files_read = reading.read(self._request.scan) if self._request.scan else 0
        self._group_into_events()
        learned = self._refresh.learned.describe()
        stages = _photo_stages_until(self._request.until)
        runners = [StageRunner(stage, self._context, self._reporter) for stage in stages]
        for runner in runners:
            runner.mend()
        if runners:
            self._run_early_stages([runner for runner in runners if not runner.stage.is_late])
            if self._request.scan:
                reading.digest_uncompressed()
                self._refresh.everything()
        self._catalog.db.back_up()  # if the daily one is due
        late_runners = [runner for runner in runners if runner.stage.is_late]
        has_left_work = False
        if self._request.leaves_late_stages:
            has_left_work = self._can_do_any(late_runners)
        else:
            self._run_late_stages(late_runners)
        for stage in stages:
            with self._noting_model_problems(stage):
                self._wait_for(stage.search_models)
        problems = " ".join(dict.fromkeys(self._model_problems.values()))
        return Summary(files_read, problems, learned, has_left_work)

    def close(self) -> None:
        """Stop any download that is still going on."""
        for fetch in self._fetches.values():
            fetch.close()
