"""A method for each speaker, as the paper proposes for verification, and whether that helps."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.library.entries import Verifier
from engine.models.decision import Strictness
from engine.models.methods import METHODS, ROBUST
from engine.tasks.evaluation.claims import Claims, Errors, claims_by_speaker
from engine.tasks.evaluation.results import Study
from engine.tasks.verifiers import default_verifier, least_default_score

LEAST_IMPOSTORS, LEAST_IMPOSTOR_CLIPS = 9, 100
LEAST_TAKES = 3
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Choice:
    """What verifies one speaker best."""

    speaker: str
    reason: str
    verifier: Verifier | None = None
    is_clear: bool = False
    """Whether the evidence is enough to use it in place of the default."""
    errors: Errors | None = None
    """With thresholds that were set on other takes and other impostors."""
    default_errors: Errors | None = None


@dataclass(frozen=True)
class PerSpeaker:
    choices: tuple[Choice, ...]
    strategies: dict[str, Errors]
    """Ways of verifying, each chosen on one half of the held-out speech and measured on the other."""
    odds: float
    """How many misses a false accept is worth: the odds for which the default's threshold is right."""

    @property
    def verifiers(self) -> dict[str, Verifier]:
        return {choice.speaker: choice.verifier for choice in self.choices if choice.verifier and choice.is_clear}


def choose_per_speaker(study: Study) -> PerSpeaker | None:
    """Among the compared methods that have their usual options. None unless the default is one of them."""
    if study.result_of(ROBUST) is None:
        return None
    chooser = Chooser(study.inputs.settings.strictness)
    claims = claims_by_speaker([result for result in study.results if result.method in METHODS.values()])
    flattered = {take.speaker for take in study.split.takes if take.is_stretch}
    choices = [
        Choice(name, "only one recording") if name in flattered else chooser.choose(name, each)
        for name, each in zip(study.speakers, claims, strict=True)
    ]
    usable = [each for each, choice in zip(claims, choices, strict=True) if choice.verifier]
    return PerSpeaker(tuple(choices), chooser.compare_strategies(usable), chooser.odds)


class Chooser:
    def __init__(self, strictness: Strictness) -> None:
        self.default = default_verifier(strictness)
        self.odds = math.exp(self.default.threshold)
        self._least_default_score = least_default_score(strictness)

    def choose(self, speaker: str, claims: Claims) -> Choice:
        """The method that errs least when its threshold is set on one half and tried on the other."""
        if not claims.can_be_halved:
            return Choice(speaker, "too few recordings or other speakers")
        claims = self._as_verify_hears(claims)
        by_default = claims.accepted(self.default)
        tried = {method: self._cross_validated(claims, method) for method in claims.scores}
        method = min(tried, key=lambda method: claims.errors(tried[method]).cost(self.odds))
        verifier, errors, default = (
            claims.fit(method, self.odds),
            claims.errors(tried[method]),
            claims.errors(by_default),
        )
        fitted = claims.errors(claims.accepted(verifier))
        impostors, takes = (len(np.unique(claims.groups[side])) for side in (~claims.is_true, claims.is_true))

        doubt = None
        if errors.cost(self.odds) >= default.cost(self.odds):
            verifier, errors, doubt = self.default, default, "nothing does better"
        elif impostors < LEAST_IMPOSTORS or errors.impostors < LEAST_IMPOSTOR_CLIPS:
            doubt = "too few other voices to be sure"
        elif takes < LEAST_TAKES:
            doubt = "too few recordings to be sure"
        elif max(errors.false_accepts, fitted.false_accepts) > default.false_accepts:
            doubt = "it accepts more strangers"
        elif max(errors.misses, fitted.misses) > default.misses:
            doubt = "it misses the speaker more often"
        elif _chance_of_gain(claims, tried[method], by_default) > SIGNIFICANCE / len(tried):
            doubt = "the gain may be chance"
        return Choice(speaker, doubt or "clearly better", verifier, doubt is None, errors, default)

    def compare_strategies(self, speakers: Sequence[Claims]) -> dict[str, Errors]:
        if not speakers:
            return {}
        methods, odds = list(speakers[0].scores), self.odds
        papers = [method for method in methods if method != ROBUST.name]
        errors = defaultdict(list)
        for halves in zip(*(claims.halves() for claims in speakers), strict=True):
            pairs = [(claims[chosen], claims[rest]) for claims, (chosen, rest) in zip(speakers, halves, strict=True)]
            shared = _pooled([seen for seen, _ in pairs]).fit_best(papers, odds) if papers else None
            for seen, new in pairs:
                verifiers = {"The default": self.default}
                if shared:
                    verifiers["One paper's method and one threshold for all"] = shared
                    verifiers["One paper's method, a threshold per speaker"] = seen.fit(shared.method, odds)
                    verifiers["A paper's method per speaker"] = seen.fit_best(papers, odds)
                verifiers["Any method per speaker"] = seen.fit_best(methods, odds)
                for strategy, verifier in verifiers.items():
                    errors[strategy].append(new.errors(new.accepted(verifier)))
                choice = self.choose("", seen)
                cautious = choice.verifier if choice.verifier and choice.is_clear else self.default
                accepted = self._as_verify_hears(new).accepted(cautious)
                errors["Per speaker only where clearly better"].append(new.errors(accepted))
        return {strategy: Errors.total(each) for strategy, each in errors.items()}

    def _as_verify_hears(self, claims: Claims) -> Claims:
        return claims.barring(claims.scores[ROBUST.name] < self._least_default_score)

    def _cross_validated(self, claims: Claims, method: str) -> np.ndarray:
        accepted = np.zeros(len(claims.is_true), bool)
        for chosen, rest in claims.halves():
            accepted[rest] = claims[rest].accepted(claims[chosen].fit(method, self.odds))
        return accepted


def _chance_of_gain(claims: Claims, accepted: np.ndarray, by_default: np.ndarray) -> float:
    """The sign test: how often a coin would favour the candidate in so many of the takes and impostors."""
    gains = (accepted == claims.is_true).astype(int) - (by_default == claims.is_true)
    net = np.bincount(2 * claims.groups + claims.is_true, gains)
    better, worse = int((net > 0).sum()), int((net < 0).sum())
    return sum(math.comb(better + worse, count) for count in range(worse + 1)) / 2 ** (better + worse)


def _pooled(speakers: Sequence[Claims]) -> Claims:
    scores = {method: np.concatenate([each.scores[method] for each in speakers]) for method in speakers[0].scores}
    is_true, groups = (np.concatenate([getattr(each, name) for each in speakers]) for name in ("is_true", "groups"))
    return Claims(scores, is_true, groups)
