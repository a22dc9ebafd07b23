"""A speaker's own method and threshold for Verify, which hold only for the library that they were measured on."""

import hashlib
from collections.abc import Mapping

from engine.analysis.band import Band
from engine.errors import SpeakerIdError
from engine.library.entries import Verifier
from engine.library.library import Library
from engine.models.decision import Strictness
from engine.models.methods import METHODS, ROBUST
from engine.models.recognition import model_key

LEEWAY = 2.0  # log-likelihood ratio; about one step of strictness


def default_verifier(strictness: Strictness) -> Verifier:
    return Verifier(ROBUST.name, strictness.threshold())


def least_default_score(strictness: Strictness) -> float:
    """Below this the default answers, whatever a speaker's own verifier says. It only settles doubtful cases."""
    return max(strictness.threshold() - LEEWAY, 0)


def library_state(library: Library) -> str:
    """A digest of all that a threshold depends on. The papers' scores move with every other speaker's recordings."""
    settings = library.settings()
    parts = sorted(speaker.contents for speaker in library.speakers())
    parts += [settings.strictness, *(model_key(method, settings.analysis, Band.WIDE) for method in METHODS.values())]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


def verifiers_in_force(library: Library) -> dict[str, Verifier]:
    """The library's verifiers, without those that have lapsed because it has changed."""
    if not (stored := library.verifiers()):
        return {}
    stamped = library.models(_stamp(library_state(library)))
    return {name: verifier for name, verifier in stored.items() if name in stamped}


def apply_verifiers(library: Library, verifiers: Mapping[str, Verifier], measured_on: str | None) -> None:
    """Give these speakers their verifiers, and everybody else the default."""
    speakers = {speaker.name: speaker for speaker in library.speakers()}
    if measured_on != library_state(library) or not verifiers.keys() <= speakers.keys():
        raise SpeakerIdError("These results are not of the library as it is now. Evaluate it again.")
    reset_verifiers(library)
    for name, verifier in verifiers.items():
        # The stamp is kept among the cached models, where losing it does no harm: the default takes over.
        library.save_model(speakers[name], _stamp(measured_on), {})
        library.set_verifier(name, verifier)


def reset_verifiers(library: Library) -> None:
    """Go back to the default for everybody."""
    for name in library.verifiers():
        library.set_verifier(name, None)


def _stamp(state: str) -> str:
    return f"verifier/{state}"
