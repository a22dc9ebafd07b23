"""Printing: results to standard output; progress, notices and failures to standard error."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import click

from engine.progress import Progress, silent
from engine.text import printable


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that shows only on a terminal, and is wiped at the end."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar:24}| {remaining} {desc}"
    with tqdm(total=1, leave=False, bar_format=layout, miniters=0, smoothing=0) as bar:

        def show(fraction: float, activity: str) -> None:
            bar.set_description_str(printable(activity), refresh=False)
            bar.n = min(max(fraction, 0), 1)  # Set, not added to: several threads report.
            bar.update(0)

        yield show


def print_json(**fields: object) -> None:
    with _clear_of_bars():
        click.echo(json.dumps(fields, allow_nan=False))


def notice(text: str) -> None:
    with _clear_of_bars():
        click.echo(printable(text), err=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, or nothing if there are no rows."""
    lines = [[printable(str(cell)) for cell in row] for row in (columns, *rows)]
    if len(lines) == 1:
        return
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        click.echo("  ".join(padded).rstrip())


def figure(value: float | None, digits: int = 1) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def exit_with_failures(messages: Sequence[str]) -> None:
    """If any input failed, list those that did and end with status 1."""
    if messages:
        notice(f"{counted(len(messages), 'input')} failed:")
        for message in messages:
            notice(f"  {message}")
        click.get_current_context().exit(1)


def _clear_of_bars() -> AbstractContextManager[None]:
    if not sys.stderr.isatty():
        return nullcontext()
    from tqdm import tqdm

    return tqdm.external_write_mode()


def _width(text: str) -> int:
    """In terminal cells."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
