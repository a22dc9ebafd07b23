"""The one path from a file of any format to blocks of samples, through FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from engine.audio.blocks import Block, UndecodableError, decode_blocks
from engine.parallel import parallel_map

SHORT_MEMORY_CODECS = {"opus", "mp3float"}
"""The slowest to decode. They forget within a lead-in, so runs of packets can be decoded side by side."""
RUN_PACKETS, LEAD_IN_PACKETS = 2000, 50
_OPTIONS = {
    "protocol_whitelist": "none",  # A playlist must not make FFmpeg open other files or the network.
    "max_size": str(1 << 18),  # Bytes in a WAV packet: each packet costs a trip through Python.
}

Run = tuple[list[av.Packet], list[av.Packet]]
"""The packets that lead in, and those to decode."""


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
        # The note is only advice, so it is never allowed to cost any of the band that speech is analysed in.
        return max(rate, 16000) if header.startswith(b"OpusHead") and 0 < rate <= 48000 else None

    def lasts_longer_than(self, seconds: float) -> bool:
        """Count packets without decoding them, which is quick and does not rely on the header."""
        ticks = 0
        for packet in self._packets():
            ticks += packet.duration or 0
            if ticks * self._tick_seconds > seconds:
                return True
        return False

    def blocks(self) -> Iterator[Block]:
        """All the sound, in order."""
        decoder = self._stream.codec_context
        start_seconds = None if self._container.start_time is None else self._container.start_time / av.time_base
        if decoder.name not in SHORT_MEMORY_CODECS:
            return decode_blocks(decoder, self._packets(), self._tick_seconds, start_seconds)
        header, layout, rate = decoder.extradata, decoder.layout, decoder.sample_rate

        def decode_run(run: Run) -> list[Block]:
            lead_in, packets = run
            if not lead_in:
                return list(decode_blocks(decoder, packets, self._tick_seconds, start_seconds))
            own = cast(av.AudioCodecContext, av.CodecContext.create(decoder.name, "r"))
            own.extradata, own.layout, own.sample_rate = header, layout, rate
            for packet in lead_in:
                with suppress(av.FFmpegError):
                    own.decode(packet)
            last = lead_in[-1]
            due_seconds = None if last.pts is None else (last.pts + (last.duration or 0)) * self._tick_seconds
            return list(decode_blocks(own, packets, self._tick_seconds, due_seconds))

        return (block for blocks in parallel_map(decode_run, self._runs()) for block in blocks)

    def _runs(self) -> Iterator[Run]:
        remaining, lead_in = self._packets(), list[av.Packet]()
        while packets := list(islice(remaining, RUN_PACKETS)):
            yield lead_in, packets
            lead_in = packets[-LEAD_IN_PACKETS:]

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
