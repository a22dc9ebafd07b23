"""Decoding packets to blocks of float samples that keep the file's time line."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import av
import numpy as np

from engine.errors import SpeakerIdError

BLOCK_SECONDS = 10
SHORTEST_GAP_SECONDS = 0.1
"""Timestamps jitter by less than this."""
LONGEST_GAP_SECONDS = 600
"""A longer jump is a clock that was reset, not a pause."""
RATES = range(1000, 1_000_000)
_LOUDEST_SAMPLE = 2.0**31


class UndecodableError(SpeakerIdError):
    """Why a file holds no usable sound, without the file's name."""


class Block(NamedTuple):
    samples: np.ndarray
    """(channels, n) float32, all finite."""
    rate: int


def decode_blocks(
    decoder: av.AudioCodecContext, packets: Iterable[av.Packet], tick_seconds: float, due_seconds: float | None
) -> Iterator[Block]:
    """The sound that is due from `due_seconds` on, with silence in place of gaps and damaged packets."""
    decode, pending = decoder.decode, _Pending()
    lost_seconds = 0.0
    for packet in packets:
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
        yield Block(np.broadcast_to(np.float32(0), (channels, min(remaining, BLOCK_SECONDS * rate))), rate)
        remaining -= BLOCK_SECONDS * rate
