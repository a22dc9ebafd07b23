"""The `settings` command, and the choice of method that `train` shares with it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from engine.analysis.features import Normalisation
from engine.cli import options
from engine.cli.output import print_json, print_table, progress_bar
from engine.library.settings import Settings
from engine.models.decision import Strictness
from engine.models.methods import METHODS, MOST_COMPONENTS, Method
from engine.models.mixture import Covariance
from engine.tasks.enrol import apply_settings


def _choice(kind: Any) -> click.Choice:
    return click.Choice(kind, case_sensitive=False)  # click then shows and takes an enum's names in lower case


def method_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--normalisation", type=_choice(Normalisation), help="Of the cepstra (papers' methods)."),
        click.option("--covariance", type=_choice(Covariance), help="Of each component (papers' methods)."),
        click.option("--components", type=click.IntRange(1, MOST_COMPONENTS), help="Per mixture (papers' methods)."),
        click.option("--method", type=_choice(METHODS), help="The library's method. A change retrains every speaker."),
    ):
        command = option(command)
    return command


def chosen_method(current: Method, method: str | None, **tuning: Any) -> Method:
    """Another method starts from its own defaults; the current one keeps its earlier tuning."""
    chosen = current if method in (None, current.name) else METHODS[str(method)]
    if (changes := options.given(**tuning)) and chosen.calibrated:
        raise click.UsageError(f"--{next(iter(changes))} is for the papers' methods, not for {chosen.name}.")
    return replace(chosen, **changes)


@click.command()
@method_options
@click.option("--strictness", type=_choice(Strictness), help="How sure it must be before it gives a name.")
@options.pitch_floor_option
@options.pitch_ceiling_option
@click.option("--noise-reduction/--no-noise-reduction", default=None, help="Subtract steady noise before the cepstra.")
@click.option("--reset", is_flag=True, help="Start from the defaults.")
@options.json_option
def settings(
    strictness: Strictness | None,
    pitch_floor_hz: float | None,
    pitch_ceiling_hz: float | None,
    noise_reduction: bool | None,
    reset: bool,
    as_json: bool,
    **method: Any,
) -> None:
    """Show the library's settings, after changing those that are given. Speakers are retrained where need be."""
    tuning = options.given(
        pitch_floor_hz=pitch_floor_hz, pitch_ceiling_hz=pitch_ceiling_hz, noise_reduction=noise_reduction
    )
    is_change = bool(reset or strictness or tuning or options.given(**method))
    library = options.open_library(create=is_change)
    current = Settings() if reset else library.settings()
    with options.as_usage_error():
        analysis = replace(current.analysis, **tuning)
    chosen = Settings(chosen_method(current.method, **method), strictness or current.strictness, analysis)
    if is_change:
        with progress_bar() as progress:
            apply_settings(library, chosen, progress=progress)

    shown: dict[str, object] = {"library": str(library.path), "method": chosen.method.name}
    if not chosen.method.calibrated:
        shown |= {name: getattr(chosen.method, name) for name in ("components", "covariance", "normalisation")}
    shown |= {"strictness": chosen.strictness, **vars(analysis)}
    if as_json:
        print_json(**shown)
    else:
        print_table(("Setting", "Value"), shown.items())
