"""Time the real window, and print one JSON object of figures.

    python -m tests.benchmarks.window --library FILE --clip FILE --long FILE --folder SPEAKERS

Each measurement runs in a fresh process, on a copy of the library and with preferences of its own. They need a display
(`xvfb-run` will do), and those that record need PulseAudio. Heavy modules are imported late, since starting is timed.
"""

import argparse
import json
import multiprocessing
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import groupby, pairwise
from pathlib import Path

from engine.parallel import use_one_blas_thread

PATIENCE_SECONDS = 900
LIVE_VOICES = ("allison-2", "carlo-2", "stranger-2", "june-2", "allison-3", "carlo-3", "june-3")


class Bench:
    """The window, started as the program starts it."""

    def __init__(self, library):
        from speakerid_gui.main import launch

        self.application, self.window = launch(library, [])
        self.session, self.plots = self.window.session, self.window.workbench.signal_view
        self._problems = []  # A figure means nothing if the work failed.
        sys.excepthook = lambda kind, error, trace: self._problems.append(error)
        self.session.jobs.failed.connect(lambda message: self._problems.append(RuntimeError(message)))
        self.window.resize(1280, 720)
        self.wait(lambda: self.session.library.library and self.window.windowHandle().isExposed())
        self.window.repaint()
        self.usable_at = time.time()
        self.settle()

    def wait(self, condition, every_ms=2):
        from PySide6.QtCore import QEventLoop, QTimer

        loop, timer, deadline = QEventLoop(), QTimer(interval=every_ms), time.monotonic() + PATIENCE_SECONDS
        timer.timeout.connect(
            lambda: loop.quit() if self._problems or condition() or time.monotonic() > deadline else None
        )
        timer.start()
        loop.exec()
        timer.stop()
        if self._problems:
            raise self._problems[0]
        assert time.monotonic() < deadline

    def settle(self):
        self.wait(lambda: self.session.jobs.idle)

    def longest_stall_ms(self, start, finished=None):
        """The longest time between two turns of the event loop, from `start()` until the work has been drawn."""
        turns = [time.perf_counter()]
        start()

        def turn():
            turns.append(time.perf_counter())
            return finished() if finished else self.session.jobs.idle

        self.wait(turn)
        self.application.processEvents()
        turns.append(time.perf_counter())
        return 1000 * max(later - earlier for earlier, later in pairwise(turns))


def start(inputs):
    return {"start_to_usable_window_s": Bench(inputs.library).usable_at - inputs.started_at}


def stop_to_name(inputs):
    """From the click on Stop until the result is painted, for five seconds of the clip spoken into the microphone."""
    from tests.virtual_microphone import VirtualMicrophone

    with VirtualMicrophone() as microphone:
        bench, delays = Bench(inputs.library), []
        from engine.audio.files import read_recording

        clip, session = read_recording(inputs.clip), bench.session
        for _ in range(3):
            session.toggle_recording()
            bench.wait(lambda: session.recorder.microphone.seconds)
            speaking = microphone.speak(clip.samples[: 5 * clip.rate], clip.rate)
            bench.wait(lambda: session.recorder.microphone.seconds >= 5, every_ms=20)
            earlier, clicked = session.identifying.answer, time.perf_counter()
            bench.window.workbench.source_bar.record_button.click()
            # The same sound can give an equal answer, so it must be another object.
            bench.wait(lambda earlier=earlier: (session.identifying.answer or earlier) is not earlier, every_ms=1)
            bench.window.workbench.identify.repaint()
            delays.append(1000 * (time.perf_counter() - clicked))
            speaking.wait()
        bench.window.close()
    return {
        "speakers": len(session.library.speakers),
        "stop_to_name_ms": statistics.median(delays),
        "stop_to_name_worst_ms": max(delays),
    }


def long_file(inputs):
    bench, figures = Bench(inputs.library), {}
    session, stack, opened = bench.session, bench.plots.stack, time.perf_counter()

    def on_screen():
        bench.window.repaint()
        figures["long_file_waveform_s"] = time.perf_counter() - opened
        session.identifying.who_spoke_when()

    session.viewer.opened.connect(on_screen)
    figures["long_file_stall_ms"] = bench.longest_stall_ms(
        lambda: session.show(inputs.long), lambda: session.viewer.timeline
    )
    figures["long_file_who_spoke_when_s"] = time.perf_counter() - opened
    figures["long_file_seconds"] = session.viewer.shown.recording.seconds

    # From the whole file down to a few seconds, panning at each zoom.
    frames_ms = []
    for step in range(300):
        began = time.perf_counter()
        stack.pan(stack.span.seconds / 30) if step % 6 else stack.zoom(1.15)
        stack.viewport().repaint()
        frames_ms.append(1000 * (time.perf_counter() - began))
        bench.wait(lambda: True, every_ms=5)
    figures["pan_and_zoom_frame_ms"] = statistics.median(frames_ms)
    figures["pan_and_zoom_frame_95th_ms"] = statistics.quantiles(frames_ms, n=20)[-1]
    figures["long_file_peak_memory_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return figures


def train_and_batch(inputs):
    bench = Bench(inputs.library.with_name("new.speakerid"))
    from speakerid_gui.state.session import Mode

    session = bench.session
    training = bench.longest_stall_ms(lambda: session.training.enrol_folder(inputs.folder))
    session.set_mode(Mode.IDENTIFY)
    batch = bench.longest_stall_ms(lambda: session.open([inputs.folder]))
    return {"train_stall_ms": training, "batch_stall_ms": batch, "batch_files": len(session.batch.rows)}


def listening(inputs):
    """The demo voices and the demo stranger take turns with no pause, among the library's own speakers.

    Delays run from the moment that the window receives a turn's first sound until its panel shows the right answer.
    Flicker counts the changes of headline after that, within the same turn.
    """
    from tests.virtual_microphone import VirtualMicrophone

    with VirtualMicrophone() as microphone:
        bench = Bench(inputs.library)
        import numpy as np

        from engine.analysis.analysis import analyse
        from engine.audio.files import read_recording
        from speakerid_gui.state.training import DEMO

        session, panel, shown, onsets = bench.session, bench.window.workbench.identify, [], []
        session.try_demo()
        bench.settle()
        clips = [read_recording(DEMO / f"identify/{voice}.opus") for voice in LIVE_VOICES]
        clips = [clip.cut(analyse(clip).endpoints) for clip in clips]

        def notice_onset(samples):
            if not onsets and len(sounding := np.flatnonzero(samples)):
                onsets.append(time.monotonic() - (len(samples) - sounding[0]) / session.recorder.microphone.rate)

        session.recorder.captured.connect(notice_onset)
        session.listening.changed.connect(lambda: shown.append((time.monotonic(), panel.headline.text())))
        session.toggle_listening()
        bench.wait(lambda: session.recorder.microphone.seconds > 1)
        [capture] = [child.pid for child in multiprocessing.active_children()]
        began, cpu_began = time.monotonic(), time.process_time() + _cpu_seconds(capture)
        speaking = microphone.speak(np.concatenate([clip.samples for clip in clips]), clips[0].rate)
        bench.wait(lambda: speaking.poll() is not None, every_ms=500)
        share = (time.process_time() + _cpu_seconds(capture) - cpu_began) / (time.monotonic() - began)
        bench.window.close()

    delays, flicker, turn_start = [], 0, onsets[0]
    for voice, clip in zip(LIVE_VOICES, clips, strict=True):
        right = "Nobody I know" if voice.startswith("stranger") else voice.partition("-")[0].title()
        during = [(at - turn_start, text) for at, text in shown if turn_start <= at < turn_start + clip.seconds]
        delay = next((at for at, text in during if text == right), clip.seconds)
        flicker += max(len(list(groupby(text for at, text in during if at >= delay))) - 1, 0)
        delays.append(delay)
        turn_start += clip.seconds
    return {
        "listening_percent_of_a_core": 100 * share,
        "first_name_s": delays[0],
        "change_of_speaker_s": statistics.median(delays[1:]),
        "change_of_speaker_worst_s": max(delays[1:]),
        "flickers": flicker,
    }


def _cpu_seconds(pid):
    user_ticks, system_ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


MEASUREMENTS = {each.__name__: each for each in (stop_to_name, long_file, train_and_batch, listening, start)}


def measure(name, library, clip, long, folder):
    """One measurement's figures, from a process of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        inputs = {"library": shutil.copy(library, scratch), "clip": clip, "long": long, "folder": folder}
        command = [sys.executable, "-m", __spec__.name, *(f"--{key}={value}" for key, value in inputs.items())]
        command += [f"--only={name}", f"--started-at={time.time()}"]
        environment = os.environ | {"XDG_CONFIG_HOME": scratch}
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main():
    use_one_blas_thread()  # As the program does, and before the virtual microphone imports NumPy.
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--library", type=Path, required=True, help="the speakers to identify among")
    parser.add_argument("--clip", type=Path, required=True, help="five seconds or more of speech")
    parser.add_argument("--long", type=Path, required=True, help="an hour's recording")
    parser.add_argument("--folder", type=Path, required=True, help="one sub-folder for each speaker")
    parser.add_argument("--only", choices=MEASUREMENTS, action="append", help="make this measurement alone")
    parser.add_argument("--started-at", type=float, help=argparse.SUPPRESS)
    inputs, figures = parser.parse_args(), {}
    for name in inputs.only or MEASUREMENTS:
        if inputs.started_at:
            figures |= MEASUREMENTS[name](inputs)
        else:
            figures |= measure(name, inputs.library, inputs.clip, inputs.long, inputs.folder)
    print(json.dumps({key: round(value, 2) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
