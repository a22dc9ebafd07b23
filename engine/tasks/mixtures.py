"""Each speaker's trained mixture as a table, as the second paper keeps them in Excel."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.errors import SpeakerIdError
from engine.library.library import Library
from engine.models.methods import Method
from engine.models.mixture import Covariance, Mixture
from engine.models.recognition import speaker_mixture
from engine.parallel import parallel_map
from engine.progress import Progress, at, silent
from engine.tasks.cache import stored_analyses
from engine.tasks.tables import Cell, Table


def mixture_tables(
    library: Library, names: Sequence[str] = (), method: Method | None = None, *, progress: Progress = silent
) -> list[Table]:
    """One table for each named speaker, or for everybody, by the library's method unless another is given."""
    settings = library.settings()
    speakers = [library.speaker(name) for name in names] or library.speakers()
    if not speakers:
        raise SpeakerIdError("Nobody is enrolled, so there is nothing to export.")

    def table(numbered: tuple[int, str]) -> Table:
        done, name = numbered
        step = at(progress, done / len(speakers), f"Training {name}")
        analyses = stored_analyses(library, name, settings.analysis, progress=step)
        if (fitted := speaker_mixture(method or settings.method, analyses)) is None:
            return Table(name, ["Speaker", "Problem"], [[name, "This method finds no speech in the recordings."]])
        mixture, _, feature_names = fitted
        return _table(name, (method or settings.method).name, mixture, feature_names)

    return list(parallel_map(table, enumerate(speaker.name for speaker in speakers)))


def _table(speaker: str, method: str, mixture: Mixture, features: Sequence[str]) -> Table:
    """A row for each component. The speaker is in each, because a sheet's name may have to be shortened."""
    columns = ["Speaker", "Method", "Component", "Weight"]
    columns += [f"{statistic}: {feature}" for statistic in ("Mean", "Variance") for feature in features]
    pairs = list(combinations(range(len(features)), 2)) if mixture.covariance is Covariance.FULL else []
    columns += [f"Covariance: {features[row]}, {features[column]}" for row, column in pairs]
    numbers = [mixture.weights, mixture.means, mixture.variances, *(mixture.covariances[:, *pair] for pair in pairs)]
    rows: list[list[Cell]] = [[speaker, method, k, *row] for k, row in enumerate(np.column_stack(numbers).tolist(), 1)]
    return Table(speaker, columns, rows)
