"""A host gets out of a memory that has stopped: its own bus never stalls, and a soft reset keeps the AXI rules."""

import ctypes
from typing import Any

import cocotb
from cocotb.triggers import ClockCycles

from driver import CONSTANTS
from products import Product
from system import MEMORY_BASE, System

# A write that stalls the host's bus ends the test here.
test = cocotb.test(timeout_time=2, timeout_unit="ms")

# For each channel that is stopped, one that still gets its first transfer through.
AHEAD = {"r": "ar", "aw": "w", "w": "aw", "b": "w"}


async def move(system: System, command: str) -> str:
    """Moves one row between the scratchpad and main memory."""
    tile = 1 << CONSTANTS["TILE_ROWS_LSB"] | system.unit.dim << CONSTANTS["TILE_COLUMNS_LSB"]
    operands = ctypes.c_uint64(MEMORY_BASE), ctypes.c_uint64(tile)
    return await system.call("command", CONSTANTS[f"COMMAND_{command}"], *operands)


@test
async def stuck_memory(dut: Any) -> None:
    """The driver stops at a full queue. The reset completes once the memory answers, and drops the other commands."""
    system = await System.start(dut, uses_irq=True)
    places = await system.register("FREE")
    system.stuck.add("ar")
    system.gives_up = True
    issued = 0
    while await move(system, "MVIN") == "success":
        issued += 1
    assert issued > places and await system.register("FREE") == 0
    assert "abandoned" in await Product(system, 2, 2, 2).run()
    assert "given up" in await system.call("reset")
    await ClockCycles(dut.aclk, 50)
    assert await system.register("RESET") == 1

    system.stuck.clear()
    system.gives_up = False
    assert await system.call("reset") == "success"
    assert system.rules.is_quiet and system.rules.transfers["ar"] == 1
    assert [await system.register(name) for name in ("FREE", "BUSY", "ERROR")] == [places, 0, 0]
    await Product(system, 2, 3, 2).is_right()


@test
async def reset_in_mid_burst(dut: Any) -> None:
    """Each channel in turn has stopped within a product when the reset comes."""
    system = await System.start(dut, uses_irq=True)
    for channel in AHEAD:
        product = Product(system, 2, 5, 2, full_c=system.has("FULL_WIDTH_STORE"))
        system.stuck.add(channel)
        before = system.rules.transfers[AHEAD[channel]]
        assert await system.call("gemm_start", ctypes.byref(product.gemm)) == "success"
        while system.rules.transfers[AHEAD[channel]] == before:
            await ClockCycles(dut.aclk, 1)
        system.gives_up = True
        assert "given up" in await system.call("reset")
        system.stuck.clear()
        system.gives_up = False
        assert await system.call("reset") == "success"
        assert system.rules.is_quiet and not await system.register("BUSY")
    await Product(system, 2, 3, 2).is_right()
