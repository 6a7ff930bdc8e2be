"""Ink as few bytes: each channel as whole steps, and those as differences of few bits.

A channel whose values have at most four decimals is kept exactly. Any other is rounded to a step too fine to see.
"""

import base64
from collections.abc import Iterator, Sequence

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import MAX_POINTS

_LARGEST = 2**58  # of a rounded value, so that its second differences fit in 64 bits
_DECIMAL_STEPS = (100, 1000, 10_000)
_PLACES = 1 << np.arange(63, dtype=np.int64)
_PER_CHOICE = 128  # a channel's choice of steps is stored above its width and order, which are less than this


def _unsigned(values: Ints) -> Ints:
    """0, -1, 1, -2 become 0, 1, 2, 3."""
    return (values << 1) ^ (values >> 63)


def _signed(values: Ints) -> Ints:
    return (values >> 1) ^ -(values & 1)


def _varint(value: int) -> bytes:
    """Seven bits a byte, the lowest first. The top bit says that more follow."""
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


def _read_varint(data: Iterator[int]) -> int:
    value = 0
    for shift, byte in zip(range(0, 63, 7), data, strict=False):
        value |= (byte & 127) << shift
        if byte < 128:
            return value
    raise ValueError("a number in the ink is cut short or too long")


def _steps_for(channel: Floats, usual: float) -> int:
    """0 for the usual steps, or else which of the decimal ones, counted from 1."""
    first = channel[:3].tolist()
    for choice, steps in enumerate((usual, *_DECIMAL_STEPS)):
        is_likely = all(abs(value) < _LARGEST / steps and round(value * steps) / steps == value for value in first)
        if is_likely and (np.rint(channel * steps) / steps == channel).all():
            return choice
    return 0


def pack(channels: Sequence[Floats], steps_a_unit: Sequence[float]) -> str:
    """The channels are of one length. docs/sketch-format.md gives the layout."""
    head, bits = _varint(len(channels[0])), []
    for channel, usual in zip(channels, steps_a_unit, strict=True):
        steps = (usual, *_DECIMAL_STEPS)[choice := _steps_for(channel, usual)]
        values = np.rint(channel.clip(-_LARGEST / steps, _LARGEST / steps) * steps).astype(np.int64)
        moves = values[1:] - values[:-1]
        turns = moves.copy()
        turns[1:] -= moves[:-1]
        options = [_unsigned(moves), _unsigned(turns)]
        widths = [int(option.max(initial=0)).bit_length() for option in options]
        order = int(widths[1] < widths[0])
        width = max(widths[order], 1)  # so that a few bytes cannot claim a million points
        head += _varint(int(_unsigned(values[:1])[0])) + _varint(_PER_CHOICE * choice + 2 * width + order)
        bits.append((options[order][:, None] & _PLACES[:width]).astype(bool).ravel())
    return base64.b64encode(head + np.packbits(np.concatenate(bits)).tobytes()).decode()


def unpack(text: str, steps_a_unit: Sequence[float]) -> list[Floats]:
    """The reverse of `pack`. Raises ValueError or IndexError if the text is malformed."""
    data = iter(base64.b64decode(text))
    count = _read_varint(data)
    heads = [(_read_varint(data), _read_varint(data)) for _ in steps_a_unit]
    bits, start, channels = np.unpackbits(np.frombuffer(bytes(data), np.uint8)), 0, []
    for (first, manner), usual in zip(heads, steps_a_unit, strict=True):
        steps, (width, order) = (usual, *_DECIMAL_STEPS)[manner // _PER_CHOICE], divmod(manner % _PER_CHOICE, 2)
        if not (0 < count <= MAX_POINTS and width):
            raise ValueError("the ink has an impossible size")
        end = start + (count - 1) * width
        moves = _signed(bits[start:end].reshape(count - 1, width) @ _PLACES[:width])
        values = np.empty(count, np.int64)
        values[0], values[1:] = (first >> 1) ^ -(first & 1), moves.cumsum() if order else moves
        channels.append(values.cumsum() / steps)
        start = end
    return channels
