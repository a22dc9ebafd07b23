"""The one path from a file of any format to blocks of samples, through FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard, Disposition

from engine.errors import SpeakerIdError

BLOCK_SECONDS = 10
SHORTEST_GAP_SECONDS = 0.1
"""Timestamps jitter by less than this."""
LONGEST_GAP_SECONDS = 600
"""A longer jump is a clock that was reset, not a pause."""
RATES = range(1000, 1_000_000)
_LOUDEST_SAMPLE = 2.0**31
_OPTIONS = {
    "protocol_whitelist": "none",  # A playlist must not make FFmpeg open other files or the network.
    "max_size": str(1 << 18),  # Bytes in a WAV packet: each packet costs a trip through Python.
}


class UndecodableError(SpeakerIdError):
    """Why a file holds no usable sound, without the file's name."""


class Block(NamedTuple):
    samples: np.ndarray
    """(channels, n) float32, all finite."""
    rate: int


class Track:
    """The main sound track of an open file."""

    def __init__(self, container: InputContainer) -> None:
        if not container.streams.audio:
            raise UndecodableError("it has no sound track")
        decodable = [stream for stream in container.streams.audio if stream.codec_context]
        if not decodable:
            raise UndecodableError("its sound is protected, or in a codec that is not supported")
        self._container = container
        self._stream = max(decodable, key=lambda stream: Disposition.default in stream.disposition)
        self._tick_seconds = float(self._stream.time_base or 0)
        for stream in container.streams:
            if stream is not self._stream:
                stream.discard = Discard.all

    @property
    def claimed_seconds(self) -> float:
        """The duration by the header, which may be absent (0) or wrong."""
        return (self._container.duration or 0) / av.time_base

    @property
    def original_rate(self) -> int | None:
        """Opus always decodes at 48 kHz, and notes the rate of what was encoded in its header."""
        header = self._stream.codec_context.extradata or b""
        rate = int.from_bytes(header[12:16], "little")
        return rate if header.startswith(b"OpusHead") and 8000 <= rate <= 48000 else None

    def lasts_longer_than(self, seconds: float) -> bool:
        """Count packets without decoding them, which is quick and does not rely on the header."""
        ticks = 0
        for packet in self._packets():
            ticks += packet.duration or 0
            if ticks * self._tick_seconds > seconds:
                return True
        return False

    def blocks(self) -> Iterator[Block]:
        """All the sound in order, with silence for gaps and damaged packets, so that times stay the file's own."""
        decode, tick_seconds = self._stream.codec_context.decode, self._tick_seconds
        pending = _Pending()
        due_seconds = None if self._container.start_time is None else self._container.start_time / av.time_base
        lost_seconds = 0.0
        for packet in self._packets():
            try:
                frames = decode(packet)
            except av.FFmpegError:  # AMR's silence packets, and torn ones
                lost_seconds += (packet.duration or 0) * tick_seconds
                continue
            for frame in frames:
                pts, rate = frame.pts, frame.sample_rate
                if rate not in RATES:
                    raise UndecodableError(f"its header is damaged (it gives a sample rate of {rate} Hz)")
                if pts is not None:
                    seconds = pts * tick_seconds
                    if due_seconds is not None and SHORTEST_GAP_SECONDS < seconds - due_seconds < LONGEST_GAP_SECONDS:
                        lost_seconds = seconds - due_seconds
                    due_seconds = seconds + frame.samples / rate
                    frame.pts = None  # The buffer would insist on exact timestamps.
                if lost_seconds:
                    yield from pending.drain()
                    yield from _silence(lost_seconds, frame.layout.nb_channels, rate)
                    lost_seconds = 0.0
                try:
                    pending.fifo.write(frame)
                except ValueError:  # The rate or the channels have changed.
                    yield from pending.drain()
                    pending.fifo.write(frame)
                if pending.fifo.samples >= BLOCK_SECONDS * rate:
                    yield from pending.drain()
        yield from pending.drain()
        if lost_seconds and pending.last is not None:
            yield from _silence(lost_seconds, len(pending.last.samples), pending.last.rate)

    def _packets(self) -> Iterator[av.Packet]:
        try:
            yield from self._container.demux(self._stream)
        except (av.FFmpegError, IndexError):  # A torn end; PyAV raises IndexError if a stream appeared late.
            return


@contextmanager
def open_track(path: Path) -> Iterator[Track]:
    # A file object, because FFmpeg takes a name like "take:1.m4a" for a protocol.
    with path.open("rb") as file:
        if not file.peek(1):
            raise UndecodableError("the file is empty")
        is_mp4 = file.peek(8)[4:8] == b"ftyp"
        try:
            container = av.open(file, "r", container_options=_OPTIONS, metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            if is_mp4:
                raise UndecodableError("its index is missing: the recording or the copy was not finished") from error
            raise UndecodableError("it is not audio in a known format, or it is damaged") from error
        with container:
            yield Track(container)


class _Pending:
    """Decoded frames, gathered in C so that NumPy is called once a block and not once a packet."""

    def __init__(self) -> None:
        self.fifo = av.AudioFifo()
        self.last: Block | None = None

    def drain(self) -> Iterator[Block]:
        frame, self.fifo = self.fifo.read(), av.AudioFifo()
        if frame is not None:
            self.last = Block(_float_samples(frame), frame.sample_rate)
            yield self.last


def _float_samples(frame: av.AudioFrame) -> np.ndarray:
    stored = frame.to_ndarray()
    if not frame.format.is_planar:
        stored = stored.reshape(frame.samples, -1).T
    if stored.dtype.kind == "f":
        if not -_LOUDEST_SAMPLE <= stored.min() <= stored.max() <= _LOUDEST_SAMPLE:
            stored = np.where(np.abs(stored) <= _LOUDEST_SAMPLE, stored, 0)
        return stored.astype(np.float32, copy=False)
    samples = np.multiply(stored, 2.0 ** (1 - 8 * stored.itemsize), dtype=np.float32, order="C")
    return samples - 1 if stored.dtype.kind == "u" else samples


def _silence(seconds: float, channels: int, rate: int) -> Iterator[Block]:
    remaining = round(min(seconds, LONGEST_GAP_SECONDS) * rate)
    while remaining > 0:
        yield Block(np.zeros((channels, min(remaining, BLOCK_SECONDS * rate)), np.float32), rate)
        remaining -= BLOCK_SECONDS * rate
