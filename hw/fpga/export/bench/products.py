"""Matrix products through the C driver, against NumPy.

Floats are small multiples of 1/4, so that every sum is exact in any order and C can be compared byte for byte. So is
the rest of memory, which must not change.
"""

import ctypes
import random
from typing import Any

import cocotb
import numpy as np
from numpy.typing import NDArray

from driver import CONSTANTS, Cache, Gemm, Maintain
from system import MEMORY_BASE, System

Matrix = NDArray[Any]

ELEMENTS = {CONSTANTS[f"ELEMENT_{name.upper()}"]: name for name in ("fp32", "fp16", "bf16", "int8")}

test = cocotb.test(timeout_time=20, timeout_unit="ms")


def encode(values: Matrix, kind: str) -> Matrix:
    """Rounds to even and saturates, as the unit does."""
    if kind == "int8":
        return np.asarray(np.clip(np.rint(values), -128, 127), dtype="i1")
    if kind == "bf16":
        bits = values.astype("<f4").view("<u4")
        return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16, dtype="<u2")
    return values.astype({"int32": "<i4", "fp32": "<f4", "fp16": "<f2"}[kind])


class Product:
    """Random operands in memory, at odd addresses and with gaps between rows, and the bytes that should result."""

    def __init__(self, system: System, m: int, n: int, k: int, *, bias: bool = False, **options: float) -> None:
        self.system = system
        self.gemm = gemm = Gemm(m=m, n=n, k=k, **options)
        self.image = bytearray(random.randbytes(4089))
        element = ELEMENTS[system.unit.element]
        sums, limit, step = ("int32", 128, 1.0) if element == "int8" else ("fp32", 8, 0.25)
        generator = np.random.default_rng(random.getrandbits(32))
        shapes = (m, k), (k, n), (1 if gemm.d_is_one_row else m, n)
        a, b, d = (generator.integers(-limit, limit, shape) * step for shape in shapes)

        gemm.a, gemm.a_stride = self._append(encode(a.T if gemm.transpose_a else a, element), gap=3)
        gemm.b, gemm.b_stride = self._append(encode(b.T if gemm.transpose_b else b, element), gap=0)
        if bias:
            gemm.d, gemm.d_stride = self._append(encode(d, sums), gap=2)
        c = a @ b + (d if bias else 0.0)
        c = encode((np.maximum(c, 0.0) if gemm.relu else c) * (gemm.scale or 1), sums if gemm.full_c else element)
        gemm.c, gemm.c_stride = self._append(c, gap=1)

        # Until the product has run, every bit of C is wrong.
        before = bytearray(self.image)
        for row in range(m):
            start = gemm.c - MEMORY_BASE + row * gemm.c_stride * c.itemsize
            before[start : start + c[row].nbytes] = (~np.frombuffer(c[row].tobytes(), "u1")).tobytes()
        system.memory[: len(before)] = bytes(before)

    def _append(self, matrix: Matrix, gap: int) -> tuple[int, int]:
        address = MEMORY_BASE + len(self.image)
        for row in matrix:
            self.image += row.tobytes() + random.randbytes(gap * matrix.itemsize)
        self.image += random.randbytes(130)
        return address, matrix.shape[1] + gap if gap else 0

    async def run(self) -> str:
        return await self.system.call("gemm", ctypes.byref(self.gemm))

    def check(self) -> None:
        found = np.frombuffer(self.system.memory[: len(self.image)], "u1")
        np.testing.assert_array_equal(found, np.frombuffer(self.image, "u1"))

    async def is_right(self) -> None:
        assert await self.run() == "success"
        self.check()


@test
async def ragged_product(dut: Any) -> None:
    """No side is a whole number of blocks. The driver polls."""
    system = await System.start(dut)
    dim = system.unit.dim
    await Product(
        system, 2 * dim + 1, dim + 1, 3 * dim - 1, bias=True, full_c=system.has("FULL_WIDTH_STORE")
    ).is_right()


@test
async def product_of_many_tiles(dut: Any) -> None:
    """With the smallest memories, each side takes several tiles. The driver sleeps until the interrupt."""
    system = await System.start(dut, uses_irq=True)
    await Product(system, 13, 11, 45, bias=True, full_c=system.has("FULL_WIDTH_STORE")).is_right()
    assert system.interrupts == 1
    assert not dut.irq.value


@test
async def options(dut: Any) -> None:
    """What this configuration lacks must be refused."""
    system = await System.start(dut)
    await Product(system, 3, 5, 1, bias=True, d_is_one_row=True, relu=True).is_right()
    full_c = system.has("FULL_WIDTH_STORE")
    for feature, refusal, chosen in (
        ("TRANSPOSES", "no transposer", {"transpose_a": True, "full_c": full_c}),
        ("TRANSPOSES", "no transposer", {"transpose_b": True, "full_c": full_c}),
        ("STORE_SCALE", "`scale` needs", {"scale": 1 / 256}),
    ):
        product = Product(system, 3, 5, 7, bias=False, **chosen)
        if system.has(feature):
            await product.is_right()
        else:
            assert refusal in await product.run()


@test
async def cache_hooks(dut: Any) -> None:
    """The operands reach memory only as they are cleaned, and the processor sees C only as it is invalidated."""
    system = await System.start(dut)
    product = Product(system, 3, 2, 3, bias=True)
    cached = bytearray(system.memory[: len(product.image)])
    system.memory[: len(cached)] = bytes(len(cached))

    def clean(_context: object, address: int, size: int) -> None:
        span = slice(address - MEMORY_BASE, address - MEMORY_BASE + size)
        system.memory[span] = bytes(cached[span])

    def invalidate(_context: object, address: int, size: int) -> None:
        span = slice(address - MEMORY_BASE, address - MEMORY_BASE + size)
        cached[span] = system.memory[span]

    system.unit.cache = Cache(Maintain(clean), Maintain(invalidate))
    assert await product.run() == "success"
    assert cached == product.image


@test
async def errors(dut: Any) -> None:
    """Each is reported once, and leaves the unit in working order."""
    system = await System.start(dut, uses_irq=True)
    for field, value, message in (
        ("k", 0, "a matrix is empty"),
        ("a", 0, "at address 0"),
        ("c_stride", 2, "too short a stride"),
        ("b", 0xFFFF_FFFC, "ends past 4 GiB"),
        ("a", MEMORY_BASE // 2, "answered a read with an error"),
        ("c", MEMORY_BASE // 4, "answered a write with an error"),
    ):
        product = Product(system, 2, 3, 2)
        setattr(product.gemm, field, value)
        assert message in await product.run()
        assert not await system.register("ERROR")
        if "answered" in message:
            assert await system.failed_address() == value

    system.gives_up = True
    product = Product(system, 3, 3, 17)
    assert "given up" in await product.run()
    system.gives_up = False
    assert await system.call("wait") == "success"
    product.check()

    # A second wait cannot complete a product that was never issued, so that must not be reported in the same way.
    system.gives_up = system.looks_full = True
    assert "abandoned" in await Product(system, 2, 3, 2).run()
