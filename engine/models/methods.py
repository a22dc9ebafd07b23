"""The table of recognition methods, which the window, the command line and evaluation all read."""

from dataclasses import dataclass

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.band import Band
from engine.analysis.features import Cepstra, Normalisation
from engine.errors import SpeakerIdError
from engine.models.mixture import Covariance

MOST_COMPONENTS = 256


@dataclass(frozen=True)
class Method:
    """The fields after `calibrated` define a paper's method, and mean nothing to the robust one."""

    name: str
    title: str
    summary: str
    calibrated: bool = False
    """Whether its scores are likelihood ratios, which can tell a stranger."""
    cepstra: Cepstra = Cepstra.LPC
    voiced_only: bool = False
    pitch: bool = False
    normalisation: Normalisation = Normalisation.NONE
    components: int = 16
    covariance: Covariance = Covariance.DIAGONAL

    def __post_init__(self) -> None:
        if not 1 <= self.components <= MOST_COMPONENTS:
            raise SpeakerIdError(f"The number of components must be from 1 to {MOST_COMPONENTS}.")

    @property
    def feature_names(self) -> tuple[str, ...]:
        cepstra = (f"{self.cepstra.upper()} {n}" for n in range(1, self.cepstra.size + 1))
        return (*cepstra, "log10 F0") if self.pitch else tuple(cepstra)

    def frames(self, analysis: Analysis) -> np.ndarray:
        """Which frames it listens to. They are selected, not spliced, so that none straddles a cut."""
        if self.voiced_only:
            return ~np.isnan(analysis.f0_hz)
        return analysis.between_endpoints & analysis.has_signal if self.cepstra is Cepstra.LPC else analysis.active

    def features(self, analysis: Analysis, band: Band) -> np.ndarray:
        """(n, D) vectors: Kurematsu's eq. 3, 4, 5, 7 or 8, or Bagul's mel cepstra."""
        chosen = self.frames(analysis)
        cepstra = self.normalisation.select(analysis.cepstra(self.cepstra, band), chosen)
        return np.column_stack([cepstra, np.log10(analysis.f0_hz[chosen])]) if self.pitch else cepstra


_CMN = Normalisation.CMN
ROBUST = Method(
    "robust",
    "Robust",
    "Copes with another microphone, room or line, and knows a stranger.",
    calibrated=True,
)
_TABLE = (
    ROBUST,
    Method("lpcc", "LPC-cepstra", "Everything between the endpoints (Kurematsu, eq. 3)."),
    Method("lpcc-voiced", "LPC-cepstra, voiced", "Voiced frames only (Kurematsu, eq. 4).", voiced_only=True),
    Method(
        "lpcc-voiced-pitch",
        "LPC-cepstra, voiced, with pitch",
        "Voiced frames and their log F0 (Kurematsu, eq. 5).",
        voiced_only=True,
        pitch=True,
    ),
    Method(
        "lpcc-voiced-cmn",
        "LPC-cepstra, voiced, CMN",
        "Voiced frames with the cepstral mean removed (Kurematsu, eq. 7).",
        voiced_only=True,
        normalisation=_CMN,
    ),
    Method(
        "lpcc-voiced-cmn-pitch",
        "LPC-cepstra, voiced, CMN, with pitch",
        "Voiced frames with the cepstral mean removed, and their log F0 (Kurematsu, eq. 8).",
        voiced_only=True,
        pitch=True,
        normalisation=_CMN,
    ),
    Method("mfcc", "Mel cepstra", "Mel-frequency cepstra (Bagul and Shastri).", cepstra=Cepstra.MEL, components=32),
)
METHODS = {method.name: method for method in _TABLE}
DEFAULT_METHOD = ROBUST
