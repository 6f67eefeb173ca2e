"""The boards, each as litex-boards' own SoC with the unit added, and each as a simulation of that SoC."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from litex.tools.litex_sim import SimSoC
from litex_boards.targets import digilent_arty, radiona_ulx3s

from warpmesh_core import add_warpmesh

# The processor has RV32IM, and 4 KiB each of instruction cache and of write-through data cache.
COMMON = {"cpu_type": "vexriscv", "integrated_rom_size": 0x10000, "l2_size": 0, "timer_uptime": True}


@dataclass(frozen=True)
class Board:
    part: str
    mhz: float
    base: Callable[..., Any]
    options: dict[str, Any]
    # LiteDRAM's name for the memory chip, and its data pins.
    dram: str
    dram_bits: int

    def soc(self, mhz: float) -> Any:
        soc = self.base(sys_clk_freq=mhz * 1e6, **self.options, **COMMON)
        add_warpmesh(soc)
        return soc

    def simulation(self, dram_words: list[int]) -> Any:
        """The same, with models of the memory chip and of the console. The BIOS boots what is in `dram_words`."""
        dram = {"sdram_module": self.dram, "sdram_data_width": self.dram_bits, "sdram_init": dram_words}
        soc = SimSoC(uart_name="sim", sim_debug=True, with_sdram=True, **dram, **COMMON)
        add_warpmesh(soc)
        soc.add_constant("ROM_BOOT_ADDRESS", soc.bus.regions["main_ram"].origin)
        for option in ("BIOS_NO_PROMPT", "BIOS_NO_DELAYS"):
            soc.add_config(option)
        return soc


BOARDS = {
    "ulx3s": Board("LFE5U-45F", 50, radiona_ulx3s.BaseSoC, {"device": "LFE5U-45F"}, "MT48LC16M16", 16),
    # Its DDR3 runs at four times the clock, and needs 300 MHz.
    "arty": Board("XC7A35T", 80, digilent_arty.BaseSoC, {"variant": "a7-35"}, "MT41K128M16", 16),
}
