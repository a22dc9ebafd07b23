"""A trained model as the library keeps it: a checksum, a line of JSON, then plain numbers. Never a pickle.

NumPy's own archives take longer to open than all the rest of loading a thousand speakers.
"""

import json
import math
import zlib

import numpy as np

Arrays = dict[str, np.ndarray]
_CHECKSUM_BYTES = 4


def pack(arrays: Arrays) -> bytes:
    layout = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    body = b"".join([json.dumps(layout).encode(), b"\n", *(array.tobytes() for array in arrays.values())])
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES) + body


def unpack(packed: bytes) -> Arrays | None:
    """None if it is damaged: a model is only a cache, and can be trained again."""
    if zlib.crc32(memoryview(packed)[_CHECKSUM_BYTES:]) != int.from_bytes(packed[:_CHECKSUM_BYTES]):
        return None
    arrays = {}
    try:
        offset = packed.index(b"\n", _CHECKSUM_BYTES) + 1
        for name, dtype, shape in json.loads(packed[_CHECKSUM_BYTES:offset]):
            arrays[name] = np.frombuffer(packed, dtype, math.prod(shape), offset).reshape(shape).copy()
            offset += arrays[name].nbytes
    except (ValueError, TypeError, OverflowError):
        return None
    return arrays
