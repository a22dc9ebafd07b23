"""A real-time microphone and loudspeaker for the real PortAudio, with no sound card.

    with VirtualMicrophone() as microphone:
        ...  # this process and its children now record from it
        microphone.speak(samples, rate).wait()

It is a private PulseAudio with two null sinks, and needs Debian's `libportaudio2 pulseaudio pulseaudio-utils
libasound2-plugins`. No system configuration is touched.
"""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import numpy as np

AVAILABLE = all(shutil.which(program) for program in ("pulseaudio", "pactl", "pacat"))
RATE = 48000


class VirtualMicrophone:
    def __enter__(self):
        self._cleanup = ExitStack()
        self._folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="mic")))
        self._server = f"unix:{self._folder}/socket"
        (self._folder / "client.conf").write_text("autospawn = no\nenable-shm = no\n")
        (self._folder / "alsa.conf").write_text(
            "".join(f'{kind}.default {{ type pulse server "{self._server}" }}\n' for kind in ("pcm", "ctl"))
        )
        environment = {
            "PULSE_SERVER": self._server,
            "PULSE_CLIENTCONFIG": str(self._folder / "client.conf"),
            "PULSE_COOKIE": str(self._folder / "cookie"),
            "ALSA_CONFIG_PATH": str(self._folder / "alsa.conf"),
        }
        self._cleanup.enter_context(mock.patch.dict(os.environ, environment))
        self.plug_in()
        return self

    def __exit__(self, *exception):
        self._cleanup.close()

    def plug_in(self):
        # Without `norewinds`, a null sink hands over its audio two seconds at a time.
        sink = f"module-null-sink rate={RATE} channels=1 format=float32le norewinds=1 sink_name="
        modules = [
            f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1 auth-cookie-enabled=0",
            sink + "loudspeaker",
            sink + "microphone",
        ]
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm --realtime=no"
        home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(self._folder))
        self._daemon = self._start(
            ["pulseaudio", *options.split(), *(f"--load={module}" for module in modules)],
            env=os.environ | home | {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={self._folder}/no-bus"},
        )
        deadline = time.monotonic() + 30
        while subprocess.run(["pactl", "set-default-source", "microphone.monitor"], capture_output=True).returncode:
            if self._daemon.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("PulseAudio did not start")
            time.sleep(0.05)
        subprocess.run(["pactl", "set-default-sink", "loudspeaker"], check=True)

    def unplug(self):
        self._daemon.kill()
        self._daemon.wait()

    def freeze(self):
        self._daemon.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._daemon.send_signal(signal.SIGCONT)

    def speak(self, samples, rate):
        """Start playing mono samples into the microphone. The process returned ends when they have been heard."""
        with tempfile.TemporaryFile() as speech:
            speech.write(np.asarray(samples, "<f4").tobytes())
            speech.seek(0)
            return self._start(_pacat("--playback", "microphone", rate), stdin=speech)

    def overhear(self):
        """Start recording the loudspeaker. The function returned gives the samples so far, at `RATE`."""
        path = self._folder / "overheard"
        with path.open("wb") as file:
            self._start(_pacat("--record", "loudspeaker.monitor", RATE), stdout=file)
        return lambda: np.fromfile(path, "<f4", count=path.stat().st_size // 4)

    def _start(self, command, **options):
        process = self._cleanup.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        self._cleanup.callback(process.kill)
        return process


def _pacat(direction, device, rate):
    layout = ["--raw", "--format=float32le", "--channels=1", f"--rate={rate}"]
    return ["pacat", direction, f"--device={device}", "--latency-msec=100", *layout]
