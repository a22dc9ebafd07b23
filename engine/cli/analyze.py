"""The `analyze` command."""

import math
from pathlib import Path

import click
import numpy as np

from engine.analysis.analysis import Analysis, AnalysisSettings, analyse
from engine.audio.files import read_recording
from engine.cli import options
from engine.cli.batch import Batch
from engine.cli.output import figure, print_json, print_table
from engine.progress import Progress, portion
from engine.tasks.export import ANALYSIS_FORMATS, ANALYSIS_SUFFIXES, export_analysis


@click.command()
@options.json_option
@options.channel_option
@options.pitch_floor_option
@options.pitch_ceiling_option
@options.export_option(ANALYSIS_SUFFIXES, f"For one file, also save {ANALYSIS_FORMATS}.")
@options.paths_argument
def analyze(
    paths: tuple[str, ...], as_json: bool, channel: int | None, exports: tuple[Path, ...], **pitch_range: float | None
) -> None:
    """Find the endpoints, voiced segments and pitch of each file. It needs no library."""
    with options.as_usage_error():
        settings = AnalysisSettings(**options.given(**pitch_range))
    batch = Batch(paths, as_json=as_json)
    if exports and len(batch.files) > 1:
        raise click.UsageError("--export takes one recording at a time.")

    def measure(file: str, progress: Progress) -> Analysis:
        options.refuse_to_overwrite(file, exports)
        recording = read_recording(file, channel=channel, progress=portion(progress, 0, 0.5))
        return analyse(recording, settings, progress=portion(progress, 0.5, 1))

    rows = []
    for file, analysis in batch.results(measure):
        if as_json:
            print_json(file=file, **_fields(analysis))
        else:
            rows.append((file, *_summary(analysis)))
        for path in exports:
            export_analysis(path, analysis)
    print_table(("File", "Duration", "Speech", "Voiced", "Median pitch", "Band"), rows)
    batch.finish()


def _fields(analysis: Analysis) -> dict[str, object]:
    return {
        "duration": round(analysis.recording.seconds, 4),
        "endpoints": analysis.endpoints and np.round(analysis.endpoints, 4).tolist(),
        "voiced": np.round(analysis.voiced, 4).tolist(),
        "band": analysis.band.name.lower(),
        "pitch": {
            "time": analysis.times.round(4).tolist(),
            "hz": [None if math.isnan(hz) else round(hz, 2) for hz in analysis.f0_hz.tolist()],
        },
    }


def _summary(analysis: Analysis) -> tuple[str, ...]:
    return (
        f"{figure(analysis.recording.seconds, 2)} s",
        "{:.2f} to {:.2f} s".format(*analysis.endpoints) if analysis.endpoints else "none",
        f"{figure(sum(segment.seconds for segment in analysis.voiced), 2)} s",
        f"{np.nanmedian(analysis.f0_hz):.0f} Hz" if analysis.voiced else "-",
        analysis.band.name.lower(),
    )
