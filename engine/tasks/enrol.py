"""Adding speakers and recordings to a library."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.band import Band
from engine.audio.folders import speaker_folders
from engine.errors import SpeakerIdError
from engine.library.entries import Speaker
from engine.library.library import Library
from engine.library.names import clean_name, name_key
from engine.library.settings import Settings
from engine.library.stored_audio import digest
from engine.models.decision import LEAST_SCORED_SECONDS
from engine.models.methods import ROBUST
from engine.models.recognition import model_key, speaker_band, train
from engine.models.robust.speech import speech_seconds
from engine.models.trained import Model
from engine.parallel import parallel_map
from engine.progress import Progress, at, portion, silent
from engine.tasks.advice import Advice, already_added, identity_advice, odd_ones_out, quality_advice
from engine.tasks.cache import gallery_of, stored_analyses
from engine.tasks.portrait import PITCH_KEY, pitch_model
from engine.tasks.recogniser import Recogniser
from engine.tasks.sources import Failure, Source, analysis_of, each_source, source_name
from engine.text import printable


@dataclass(frozen=True)
class Enrolment:
    """What became of one speaker's recordings."""

    speaker: str
    added: int = 0
    speech_seconds: float = 0
    """All that the library now holds of this speaker."""
    advice: tuple[Advice, ...] = ()
    failures: tuple[Failure, ...] = ()
    learning_curve: np.ndarray | None = None
    """EM's log-likelihood at each iteration, if a paper's method was trained."""


@dataclass(frozen=True)
class _Draft:
    """A trained speaker, ready to be saved."""

    name: str
    before: Speaker | None
    takes: list[Analysis]
    models: dict[Band, Model]
    pitch: Model
    advice: list[Advice]
    failures: list[Failure]


def enrol(
    library: Library, name: str, sources: Iterable[Source], *, channel: int | None = None, progress: Progress = silent
) -> Enrolment:
    """Add recordings to a new or known speaker, all at once or not at all. One bad file does not stop the others."""
    return _enrol_all(library, {clean_name(name): list(sources)}, channel, progress)[0]


def enrol_folder(
    library: Library, folder: str | Path, *, channel: int | None = None, progress: Progress = silent
) -> list[Enrolment]:
    """Enrol one speaker for each sub-folder. Each is saved as soon as they are trained."""
    if not (folders := speaker_folders(folder)):
        raise SpeakerIdError(f"{printable(str(folder))} has no sub-folder with sound files. Give each speaker one.")
    spellings: dict[str, str] = {}
    speakers: dict[str, list[Source]] = {}
    refused = []
    for title, files in folders.items():
        try:
            speakers.setdefault(spellings.setdefault(name_key(title), clean_name(title)), []).extend(files)
        except SpeakerIdError as error:
            path = str(Path(folder, title))
            refused.append(Enrolment(printable(title), failures=(Failure(path, f"{printable(path)}: {error}"),)))
    return _enrol_all(library, speakers, channel, progress) + refused


def apply_settings(library: Library, settings: Settings, *, progress: Progress = silent) -> None:
    """Save the settings, and retrain whoever has no model for them."""
    library.save_settings(settings)
    Recogniser(library).prepare(progress=progress)
    methods = (settings.method, ROBUST)
    library.keep_models([PITCH_KEY, *(model_key(m, settings.analysis, band) for m in methods for band in Band)])


def _enrol_all(
    library: Library, speakers: Mapping[str, list[Source]], channel: int | None, progress: Progress
) -> list[Enrolment]:
    settings = library.settings()
    robust = settings.method.calibrated
    # The papers' methods have no scale on which to say that two speakers sound alike.
    known = gallery_of(library, ROBUST, settings.analysis).voiceprints(progress) if robust else None

    def prepare(numbered: tuple[int, str]) -> _Draft:
        done, name = numbered
        step = progress if len(speakers) == 1 else at(progress, done / len(speakers), f"Training {name}")
        return _draft(library, settings, name, speakers[name], channel, step)

    enrolments: list[Enrolment] = []
    for draft in parallel_map(prepare, enumerate(speakers)):
        progress((len(enrolments) + 1) / len(speakers), f"Saving {draft.name}")
        if known is not None and draft.takes:
            draft.advice.extend(each for take in draft.takes for each in identity_advice(known, draft.name, take))
            known = known.with_speaker(draft.name, draft.models)
        enrolments.append(_save(library, settings, draft))
    return enrolments


def _draft(
    library: Library, settings: Settings, name: str, sources: list[Source], channel: int | None, progress: Progress
) -> _Draft:
    before = library.find(name)
    name = before.name if before else name
    takes, advice, failures = _take_in(library, settings, name, sources, channel, portion(progress, 0, 0.4))
    if not takes:
        return _Draft(name, before, [], {}, {}, advice, failures)

    earlier = (
        stored_analyses(library, name, settings.analysis, progress=at(progress, 0.4, "Training")) if before else []
    )
    analyses = earlier + takes
    if before is None and settings.method.calibrated:
        advice += odd_ones_out(name, takes)
    # A call must be recognised at once, so the robust method has both bands ready; the papers' train on demand.
    bands = list(Band) if settings.method.calibrated else {Band.WIDE, speaker_band(analyses)}
    step = at(progress, 0.6, f"Training {name}")
    models = parallel_map(lambda band: train(settings.method, analyses, band, progress=step), bands)
    return _Draft(name, before, takes, dict(zip(bands, models, strict=True)), pitch_model(analyses), advice, failures)


def _take_in(
    library: Library, settings: Settings, name: str, sources: list[Source], channel: int | None, progress: Progress
) -> tuple[list[Analysis], list[Advice], list[Failure]]:
    """Sort the sources into new takes with speech, repeats, and failures."""

    def listen(source: Source, step: Progress) -> Analysis:
        analysis = analysis_of(source, settings.analysis, channel, step)
        if speech_seconds(analysis) < LEAST_SCORED_SECONDS:
            raise SpeakerIdError(f"{printable(source_name(source)) or 'The recording'} has no speech to learn from.")
        return analysis

    takes: dict[str, Analysis] = {}
    advice, failures = [], []
    for _, heard in each_source(listen, sources, progress):
        if isinstance(heard, Failure):
            failures.append(heard)
        elif (sound := digest(heard.recording)) in takes or name in (holders := library.holders(heard.recording)):
            advice.append(already_added(heard, name, name))
        else:
            takes[sound] = heard
            advice += [*quality_advice(heard), *(already_added(heard, holder, name) for holder in holders)]
    return list(takes.values()), advice, failures


def _save(library: Library, settings: Settings, draft: _Draft) -> Enrolment:
    models = {model_key(settings.method, settings.analysis, band): model for band, model in draft.models.items()}
    library.add(
        draft.name,
        [(take.recording, speech_seconds(take)) for take in draft.takes],
        models | {PITCH_KEY: draft.pitch},
        based_on=draft.before.contents if draft.before else None,
    )
    after = library.find(draft.name)
    curve = next((model["curve"] for model in draft.models.values() if "curve" in model), None)
    seconds = after.speech_seconds if after else 0
    return Enrolment(draft.name, len(draft.takes), seconds, tuple(draft.advice), tuple(draft.failures), curve)
