"""How a library's speakers are trained and judged."""

import json
from dataclasses import asdict, dataclass, field, replace

from engine.analysis.analysis import AnalysisSettings
from engine.analysis.features import Normalisation
from engine.models.decision import Strictness
from engine.models.methods import DEFAULT_METHOD, METHODS, Method
from engine.models.mixture import Covariance

_METHOD_OPTIONS = {"components": int, "covariance": Covariance, "normalisation": Normalisation}


@dataclass(frozen=True)
class Settings:
    method: Method = DEFAULT_METHOD
    strictness: Strictness = Strictness.BALANCED
    analysis: AnalysisSettings = field(default_factory=AnalysisSettings)

    def to_json(self) -> str:
        """Of the method's options only the user's changes are kept, so that a release can improve the rest."""
        chosen, usual = vars(self.method), vars(METHODS[self.method.name])
        options = {name: chosen[name] for name in _METHOD_OPTIONS if chosen[name] != usual[name]}
        analysis = asdict(self.analysis)
        return json.dumps(
            {"method": self.method.name, "options": options, "strictness": self.strictness, "analysis": analysis}
        )

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        stored = json.loads(text)
        options = {name: _METHOD_OPTIONS[name](value) for name, value in dict(stored["options"]).items()}
        method = replace(METHODS[stored["method"]], **options)
        return cls(method, Strictness(stored["strictness"]), AnalysisSettings(**stored["analysis"]))
