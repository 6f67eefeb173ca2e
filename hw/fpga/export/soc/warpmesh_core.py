"""The unit as a LiteX core. To put it into a SoC of your own, call `add_warpmesh(soc)` before the SoC is built."""

import tomllib
from pathlib import Path
from typing import Any

from litedram.common import LiteDRAMNativePort
from litedram.frontend.axi import LiteDRAMAXI2Native
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect.axi import AXIInterface, AXILiteInterface
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from litex.soc.interconnect.stream import SyncFIFO
from migen import ClockSignal, Instance, Replicate, ResetSignal, log2_int

TOP = "@TOP@"
EXPORT = Path(__file__).resolve().parent.parent
SETTINGS = tomllib.loads((EXPORT / "config.toml").read_text())

# A page, so that an operating system can map the registers alone.
REGION_BYTES = 0x1000
# What the bridge to LiteDRAM buffers in each direction. It asks for at most one beat more.
BEATS_IN_FLIGHT = 16

ADDRESS = "id addr len size burst lock cache prot"
MEMORY_SIGNALS = {"aw": ADDRESS, "w": "data strb last", "b": "id resp", "ar": ADDRESS, "r": "id data resp last"}
REGISTER_SIGNALS = {"aw": "addr", "w": "data strb", "b": "resp", "ar": "addr", "r": "data resp"}


def _ports(prefix: str, bus: Any, signals: dict[str, str], *, is_master: bool) -> dict[str, Any]:
    """The arguments of an `Instance` that connect its ports `PREFIX_*` to `bus`."""
    ports = {}
    for channel, names in signals.items():
        sends = is_master != (channel in ("b", "r"))
        for name in (*names.split(), "valid", "ready"):
            direction = "o" if sends != (name == "ready") else "i"
            ports[f"{direction}_{prefix}_{channel}{name}"] = getattr(getattr(bus, channel), name)
    return ports


class Warpmesh(LiteXModule):  # type: ignore[misc]
    """The unit, in the `sys` clock domain: the AXI4-Lite slave `registers`, the AXI4 master `memory`, and `ev`."""

    def __init__(self, platform: Any) -> None:
        self.registers = AXILiteInterface(data_width=32, address_width=32)
        self.memory = AXIInterface(data_width=8 * SETTINGS["axi_bytes"], address_width=SETTINGS["axi_address_bits"])
        self.ev = EventManager()
        self.ev.irq_pin = EventSourceLevel(description="The conditions that the unit's INTERRUPTS register selects.")
        self.ev.finalize()

        ports = _ports("s_axil", self.registers, REGISTER_SIGNALS, is_master=False)
        ports |= _ports("m_axi", self.memory, MEMORY_SIGNALS, is_master=True)
        self.specials += Instance(
            f"{TOP}_axi", i_aclk=ClockSignal(), i_aresetn=~ResetSignal(), o_irq=self.ev.irq_pin.trigger, **ports
        )
        for name in (TOP, f"{TOP}_axi"):
            platform.add_source(str(EXPORT / f"{name}.v"))


class NarrowPort(LiteXModule):  # type: ignore[misc]
    """A `port` of fewer bits, each of whose accesses is one to a lane of `wide`.

    LiteDRAM's own converter buffers writes, so the unit would be told that they are done before they are.
    """

    def __init__(self, wide: Any, bits: int) -> None:
        lanes = wide.data_width // bits
        lane_bits = log2_int(lanes)
        self.port = port = LiteDRAMNativePort("both", wide.address_width + lane_bits, bits)
        self.writes, self.reads = (SyncFIFO([("lane", lane_bits)], 2 * BEATS_IN_FLIGHT) for _ in range(2))
        self.comb += [port.cmd.connect(wide.cmd, omit={"addr"}), wide.cmd.addr.eq(port.cmd.addr[lane_bits:])]
        for queue, is_its, data in ((self.writes, port.cmd.we, port.wdata), (self.reads, ~port.cmd.we, port.rdata)):
            self.comb += [
                queue.sink.valid.eq(port.cmd.valid & port.cmd.ready & is_its),
                queue.sink.lane.eq(port.cmd.addr),
                queue.source.ready.eq(data.valid & data.ready),
            ]
        self.comb += [
            port.wdata.connect(wide.wdata, omit={"data", "we"}),
            wide.wdata.data.eq(Replicate(port.wdata.data, lanes)),
            wide.wdata.we.eq(port.wdata.we << self.writes.source.lane * (bits // 8)),
            wide.rdata.connect(port.rdata, omit={"data"}),
            port.rdata.data.eq(wide.rdata.data >> self.reads.source.lane * bits),
        ]


def add_warpmesh(soc: Any, name: str = "warpmesh") -> None:
    """Gives the unit uncached registers at `NAME_BASE`, the interrupt `NAME_INTERRUPT`, and a port of LiteDRAM.

    It then finds main RAM at the same addresses as the processor does, and reaches no other memory.
    """
    if not hasattr(soc, "sdram"):
        raise ValueError("the unit needs a SoC with LiteDRAM")
    if hasattr(soc, "l2_cache"):
        raise ValueError("the unit's port goes round LiteX's L2 cache, so build the SoC with l2_size=0")
    unit = Warpmesh(soc.platform)
    soc.add_module(name, unit)
    soc.bus.add_slave(name, unit.registers, SoCRegion(size=REGION_BYTES, cached=False))
    soc.irq.add(name)
    crossbar, bits = soc.sdram.crossbar, unit.memory.data_width
    port = crossbar.get_port(data_width=max(bits, crossbar.controller.data_width))
    if bits < port.data_width:
        soc.add_module(f"{name}_lanes", lanes := NarrowPort(port, bits))
        port = lanes.port
    origin = soc.bus.regions["main_ram"].origin
    soc.add_module(f"{name}_dram", LiteDRAMAXI2Native(unit.memory, port, BEATS_IN_FLIGHT, BEATS_IN_FLIGHT, origin))
