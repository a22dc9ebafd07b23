"""The experiment: train every method in every fold, then score every phrase."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from engine.analysis.analysis import Analysis, AnalysisSettings, analyse
from engine.analysis.band import Band
from engine.models.methods import METHODS, Method
from engine.models.recognition import Gallery, heard_seconds, train
from engine.models.trained import Model
from engine.parallel import parallel_map
from engine.progress import Progress, at, portion, silent
from engine.tasks.evaluation.inputs import Inputs
from engine.tasks.evaluation.metrics import closest
from engine.tasks.evaluation.results import Outcomes, Result, Study
from engine.tasks.evaluation.splits import Clip, Split, Take, split

USUAL_COMPONENTS = (8, 16, 32)
SURVEY_SHARE, TRAINING_SHARE = 0.15, 0.6  # of the time, roughly
WIDE_SHARE = 0.9  # usually few clips are left for the narrow band

Models = dict[tuple[Method, int], dict[str, Model]]
"""Every speaker's model, by method and fold."""


def methods_to_compare(inputs: Inputs, names: Collection[str] = (), components: Collection[int] = ()) -> list[Method]:
    """The named methods, or all, with each number of components or else their own. The library's keeps its tuning."""
    table = METHODS | {inputs.settings.method.name: inputs.settings.method}
    return [
        replace(method, components=count)
        for method in table.values()
        if not names or method.name in names
        for count in (sorted(set(components)) if components and not method.calibrated else [method.components])
    ]


def run_study(inputs: Inputs, methods: Sequence[Method], *, progress: Progress = silent) -> Study:
    """Nothing is written anywhere, and only the models and the scores stay in memory."""
    divided = split(inputs, portion(progress, 0, SURVEY_SHARE))
    experiment = _Experiment(inputs, divided, methods)
    waiting, start = list(divided.takes), SURVEY_SHARE
    for band in (Band.WIDE, Band.NARROW):
        if waiting:
            end = start + (1 - start) * (divided.wide_share * WIDE_SHARE if band is Band.WIDE else 1)
            step = portion(progress, start, end)
            experiment.train(band, portion(step, 0, TRAINING_SHARE))
            waiting, start = experiment.score(band, waiting, portion(step, TRAINING_SHARE, 1)), end
    return experiment.study()


class _Experiment:
    """All the methods work on one analysis of each piece of audio, which keeps the cepstra that they share."""

    def __init__(self, inputs: Inputs, divided: Split, methods: Sequence[Method]) -> None:
        self._inputs, self._split, self._methods = inputs, divided, methods
        self._runs = list(product(methods, range(divided.folds)))
        untrained: Models = {run: {name: {} for name in divided.speakers} for run in self._runs}
        self._models = dict.fromkeys(Band, untrained)
        self._held_out: dict[Clip, np.ndarray] = {}
        """(methods, speakers) scores."""
        self._trained_on: dict[Clip, np.ndarray] = {}
        """(methods,) closest speakers."""
        self._speech_seconds: dict[Clip, list[float]] = {}

    def train(self, band: Band, progress: Progress) -> None:
        speakers, takes_of = self._split.speakers, defaultdict(list)
        for take in self._split.takes:
            if not take.origin.for_testing:
                takes_of[take.speaker].append(take)

        def train_speaker(numbered: tuple[int, str]) -> list[Model]:
            done, name = numbered
            step = at(progress, done / len(speakers), f"Training {name}")
            recordings = {origin: origin.read(step) for origin in {take.origin for take in takes_of[name]}}
            analyses = [
                (take.fold, analyse(recordings[take.origin].cut(take.span), self._settings, progress=step))
                for take in takes_of[name]
            ]
            return [
                train(method, [analysis for held_out, analysis in analyses if held_out != fold], band, progress=step)
                for method, fold in self._runs
            ]

        by_run = zip(*parallel_map(train_speaker, enumerate(speakers)), strict=True)
        self._models[band] = {
            run: dict(zip(speakers, models, strict=True)) for run, models in zip(self._runs, by_run, strict=True)
        }

    def score(self, band: Band, takes: list[Take], progress: Progress) -> list[Take]:
        """Score the takes, and return those that must wait for the narrow band's models."""
        if band is Band.WIDE and not all(all(models.values()) for models in self._models[band].values()):
            return takes
        galleries = {run: Gallery(run[0], partial(self._models_of, run)) for run in self._runs}

        def score_take(numbered: tuple[int, Take]) -> bool:
            done, take = numbered
            step = at(progress, done / len(takes), f"Testing {take.speaker}")
            recording, trained_in = take.origin.read(step), self._split.fold_trained_on(take)
            for clip in (Clip(take, span) for span in take.phrases):
                analysis = analyse(recording.cut(clip.span), self._settings, progress=step)
                if band is Band.WIDE and analysis.band is Band.NARROW:
                    return False
                if take.fold is not None:
                    self._held_out[clip] = self._scores(galleries, take.fold, analysis)
                    self._speech_seconds[clip] = [heard_seconds(method, analysis) for method in self._methods]
                if trained_in is not None:
                    self._trained_on[clip] = closest(self._scores(galleries, trained_in, analysis))
            return True

        scored = parallel_map(score_take, enumerate(takes))
        return [take for take, is_done in zip(takes, scored, strict=True) if not is_done]

    def study(self) -> Study:
        clips = [Clip(take, span) for take in self._split.takes for span in take.phrases]
        new, old = ([clip for clip in clips if clip in scored] for scored in (self._held_out, self._trained_on))
        held_out, trained_on = (Outcomes.of(part, self._split.speakers) for part in (new, old))
        results = []
        for number, method in enumerate(self._methods):
            scores = np.array([self._held_out[clip][number] for clip in new])
            results.append(
                Result(
                    method,
                    _label(method, self._methods),
                    scores,
                    np.array([self._speech_seconds[clip][number] for clip in new]),
                    replace(held_out, said=closest(scores)),
                    replace(trained_on, said=np.array([self._trained_on[clip][number] for clip in old])),
                )
            )
        return Study(self._inputs, self._split, tuple(results))

    @property
    def _settings(self) -> AnalysisSettings:
        return self._inputs.settings.analysis

    def _models_of(self, run: tuple[Method, int], band: Band, progress: Progress) -> dict[str, Model]:
        return self._models[band][run]

    def _scores(self, galleries: Mapping[tuple[Method, int], Gallery], fold: int, analysis: Analysis) -> np.ndarray:
        rows = [galleries[method, fold].scores(analysis) for method in self._methods]
        return np.array([[row.get(name, np.nan) for name in self._split.speakers] for row in rows], np.float32)


def _label(method: Method, among: Sequence[Method]) -> str:
    """The method's name, and whatever sets it apart from its namesakes or its defaults."""
    usual = METHODS[method.name]
    has_namesakes = any(other.name == method.name and other != method for other in among)
    options = [str(method.components)] if has_namesakes or method.components != usual.components else []
    options += [getattr(method, o) for o in ("covariance", "normalisation") if getattr(method, o) != getattr(usual, o)]
    return f"{method.name} ({', '.join(options)})" if options else method.name
