"""A small system around the unit: a clock, a memory on m_axi, and the C driver as the host on s_axil.

Every channel of both buses stalls at random. After reset, an X or Z on any output fails the test, and so does a
burst that breaks a rule.
"""

import ctypes
import itertools
import logging
import random
import re
import warnings
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.task import bridge, resume
from cocotb.triggers import ClockCycles, ReadOnly, RisingEdge
from cocotbext.axi import AddressSpace, AxiBus, AxiLiteBus, AxiLiteMaster, AxiSlave, MemoryRegion

import driver
from rules import SETTINGS, Rules

# cocotbext-axi still calls cocotb by its older names.
warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext")

MEMORY_BASE = 0x8000_0000
MEMORY_BYTES = 1 << 24

# The chance that a channel stalls in a cycle.
STALLS = 0.3

_ports = (Path(__file__).parent.parent / "ports.md").read_text()
PORTS = dict(re.findall(r"(?m)^\| `(\w+)` \| (input|output) ", _ports))


async def stays_known(name: str, output: Any) -> None:
    while True:
        if not output.value.is_resolvable:
            await ReadOnly()  # it may only be on its way to a value
            assert output.value.is_resolvable, f"{name} is {output.value}"
        await output.value_change


def stalls(channel: str, stuck: set[str]) -> Iterator[bool]:
    while True:
        yield channel in stuck or random.random() < STALLS


class System:
    def __init__(self, dut: Any) -> None:
        self.dut = dut
        self.unit = driver.Unit()
        self.bus = driver.Bus()
        self.interrupts = 0
        self.gives_up = False
        self.looks_full = False
        # What interrupted one of the driver's accesses, such as the end of a test that has failed.
        self.failure: BaseException | None = None
        # The memory's channels that stall until they are taken out of here.
        self.stuck: set[str] = set()
        self.rules = Rules(dut)
        dut.aresetn.value = 0

        for bus in ("m_axi", "s_axil"):
            logging.getLogger(f"cocotb.{dut._name}.{bus}").setLevel(logging.ERROR)
        # Any other address is answered with an error.
        self.memory = MemoryRegion(MEMORY_BYTES)
        space = AddressSpace(1 << SETTINGS["axi_address_bits"])
        space.register_region(self.memory, SETTINGS["axi_address_high"] << 32 | MEMORY_BASE)
        timing = {"clock": dut.aclk, "reset": dut.aresetn, "reset_active_level": False}
        slave = AxiSlave(AxiBus.from_prefix(dut, "m_axi"), target=space, **timing)
        self.host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), **timing)
        for side, stuck in ((slave, self.stuck), (self.host, set())):
            for name in ("aw", "w", "b", "ar", "r"):
                half = side.read_if if name in ("ar", "r") else side.write_if
                getattr(half, f"{name}_channel").set_pause_generator(stalls(name, stuck))

    @classmethod
    async def start(cls, dut: Any, *, uses_irq: bool = False) -> "System":
        """Resets the unit and opens the driver."""
        system = cls(dut)
        Clock(dut.aclk, 10, unit="ns").start(start_high=False)
        await ClockCycles(dut.aclk, 4)
        dut.aresetn.value = 1
        await RisingEdge(dut.aclk)
        cocotb.start_soon(system.rules.watch())
        for name, direction in PORTS.items():
            if direction == "output":
                cocotb.start_soon(stays_known(name, getattr(dut.unit, name)))

        # The driver runs in a thread of its own, which these block while the simulation goes on.
        system.bus = driver.Bus(
            driver.Read(system._blocking(system._read)), driver.Write(system._blocking(system._write))
        )
        if uses_irq:
            system.bus.wait = driver.Wait(system._blocking(system._wait))
        assert await system.call("open", system.bus) == "success"
        return system

    async def call(self, function: str, *arguments: object) -> str:
        """Calls warpmesh_FUNCTION on the unit, and returns the message of its status."""

        def run() -> str:
            status = getattr(driver.library, f"warpmesh_{function}")(ctypes.byref(self.unit), *arguments)
            return str(driver.library.warpmesh_message(status).decode())

        message = await bridge(run)()
        if self.failure:
            raise self.failure
        return message

    async def failed_address(self) -> int:
        def run() -> int:
            return int(driver.library.warpmesh_failed_address(ctypes.byref(self.unit)))

        return await bridge(run)()

    async def register(self, name: str) -> int:
        return int(await self.host.read_dword(driver.CONSTANTS[f"REGISTER_{name}"]))

    def has(self, feature: str) -> bool:
        return bool(self.unit.identity >> driver.CONSTANTS[f"IDENTITY_{feature}_LSB"] & 1)

    def _blocking(self, access: Callable[..., Coroutine[Any, Any, Any]]) -> Callable[..., Any]:
        """An exception cannot pass through C. After one, the driver is answered with the least and the greatest value
        in turn, which ends any of its waits."""
        block, extremes = resume(access), itertools.cycle([0, 0xFFFF_FFFF])

        def callback(*arguments: object) -> Any:
            try:
                return next(extremes) if self.failure else block(*arguments)
            except BaseException as error:
                self.failure = error
                return 0

        return callback

    async def _read(self, _context: object, offset: int) -> int:
        if self.looks_full and offset == driver.CONSTANTS["REGISTER_OCCUPANCY"]:
            return 255
        return int(await self.host.read_dword(offset))

    async def _write(self, _context: object, offset: int, value: int) -> None:
        await self.host.write_dword(offset, value)

    async def _wait(self, _context: object, irq_follows: bool) -> bool:
        if irq_follows and not self.gives_up:
            if not self.dut.irq.value:
                await RisingEdge(self.dut.irq)
            self.interrupts += 1
        return not self.gives_up
