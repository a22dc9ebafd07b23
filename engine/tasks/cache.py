"""The library's trained models, rebuilt from its recordings wherever they are missing or out of date."""

from collections.abc import Callable

from engine.analysis.analysis import Analysis, AnalysisSettings, analyse
from engine.analysis.band import Band
from engine.errors import SpeakerIdError
from engine.library.entries import Speaker
from engine.library.library import Library
from engine.models.methods import Method
from engine.models.recognition import Gallery, model_key, train
from engine.models.trained import Model
from engine.parallel import parallel_map
from engine.progress import Progress, at, silent


def stored_analyses(
    library: Library, name: str, settings: AnalysisSettings, *, progress: Progress = silent
) -> list[Analysis]:
    """The analysis of each of a speaker's recordings."""
    recordings = library.recordings(name)
    return list(parallel_map(lambda stored: analyse(library.audio(stored.id), settings, progress=progress), recordings))


def gallery_of(library: Library, method: Method, settings: AnalysisSettings) -> Gallery:
    def models(band: Band, progress: Progress) -> dict[str, Model]:
        return cached_models(
            library,
            model_key(method, settings, band),
            lambda name, step: train(
                method, stored_analyses(library, name, settings, progress=step), band, progress=step
            ),
            progress,
        )

    return Gallery(method, models)


def cached_models(
    library: Library, key: str, build: Callable[[str, Progress], Model], progress: Progress
) -> dict[str, Model]:
    """Every speaker's model under `key`, in order of name. Each that `build` makes is saved at once."""
    speakers, models = library.speakers(), library.models(key)
    missing = [speaker for speaker in speakers if speaker.name not in models]

    def rebuild(numbered: tuple[int, Speaker]) -> Model | None:
        done, speaker = numbered
        try:
            return build(speaker.name, at(progress, done / len(missing), f"Training {speaker.name}"))
        except SpeakerIdError:
            if library.find(speaker.name) == speaker:
                raise
            return None  # changed by somebody else meanwhile; the new revision brings another load

    for speaker, model in zip(missing, parallel_map(rebuild, enumerate(missing)), strict=True):
        if model is not None:
            models[speaker.name] = model
            library.save_model(speaker, key, model)
    return {speaker.name: models[speaker.name] for speaker in speakers if speaker.name in models}
