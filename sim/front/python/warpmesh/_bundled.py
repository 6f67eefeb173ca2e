"""The bundled kernels."""

from typing import Literal, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._arrays import to_optional_raw, to_raw
from ._options import Config, Options, machine, start
from ._outcome import conclude
from ._results import Run


def gemm(
    a: ArrayLike,
    b: ArrayLike,
    *,
    bias: ArrayLike | None = None,
    scale: ArrayLike | None = None,
    activation: Literal["none", "relu", "swish", "gelu"] | None = None,
    transpose_a: bool = False,
    transpose_b: bool = False,
    kernel: Literal["unit", "wmma", "simt"] = "unit",
    config: Config = None,
    **options: Unpack[Options],
) -> Run:
    """Computes C = activation(scale * (A @ B + bias)), and checks it against the host's own.

    Floats are rounded to the unit's type. A value that the type cannot hold is refused.

    Args:
        a: M x K, or K x M with `transpose_a`.
        b: K x N, or N x K with `transpose_b`.
        bias: M x N, or one row of N.
        scale: On an int8 unit, one factor or one for each column, which makes C int8.
        activation: What is applied to each result.
        kernel: What multiplies: the matrix unit, the cores' `mma` instruction, or the lanes.
        config: The machine.
        options: See `Options`.

    Returns:
        A run whose `output` is C: of the unit's type if that is a float, and otherwise int32.
    """
    simulation, watcher = start(machine(config), options)
    arrays = to_raw(a), to_raw(b), to_optional_raw(bias), to_optional_raw(scale)
    with watcher:
        outcome = _native.gemm(simulation, watcher, *arrays, activation or "none", (transpose_a, transpose_b), kernel)
    return conclude(outcome, watcher)


def attention(
    q: ArrayLike,
    k: ArrayLike,
    v: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    causal: bool = False,
    past: int = 0,
    scale: float | None = None,
    config: Config = None,
    **options: Unpack[Options],
) -> Run:
    """Computes O = softmax(scale * Q @ K.T + mask) @ V with FlashAttention, and checks it against the host's own.

    Args:
        q: The queries, as [[batch x] heads x] length x head size.
        k: The keys, likewise. They may have another length, and any divisor of the heads.
        v: The values, in the shape of the keys.
        mask: Floats to add to the scores, or booleans that are true where a key is seen. It is broadcast.
        causal: Query `i` sees only keys 0 to `past` + `i`.
        past: How many keys come before the first query's own.
        scale: What scores are multiplied by, if not one over the root of the head size.
        config: The machine, whose elements must be floats.
        options: See `Options`.

    Returns:
        A run whose `output` is O, in the shape of Q and the unit's type.
    """
    simulation, watcher = start(machine(config), options)
    arrays = to_raw(q), to_raw(k), to_raw(v), to_optional_raw(mask)
    with watcher:
        outcome = _native.attention(simulation, watcher, *arrays, causal, past, scale)
    return conclude(outcome, watcher)
