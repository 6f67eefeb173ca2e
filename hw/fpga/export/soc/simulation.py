"""Builds and runs LiteX's Verilator simulation, with the clock and the console as its only modules."""

import os
import subprocess
from pathlib import Path
from typing import Any

from litex.build.sim.config import SimConfig
from litex.soc.integration.builder import Builder

from tools import Failure, find, logged, run

# The firmware's last line, if all went well.
FINISHED = b"finished"


def build(soc: Any, out: Path) -> None:
    find("verilator")
    folder = out / "gateware"
    folder.mkdir(parents=True, exist_ok=True)
    # LiteX would have every signal traceable, which takes long to compile.
    (folder / "untraced.vlt").write_text("`verilator_config\ntracing_off\n")
    soc.platform.sources.insert(0, ("untraced.vlt", "verilog", "work"))
    config = SimConfig()
    config.add_clocker("sys_clk", freq_hz=soc.sys_clk_freq)
    config.add_module("serial2console", "serial")
    with logged("LiteX", out / "litex.log"):
        builder = Builder(soc, output_dir=out, bios_console="disable")
        builder.build(run=False, sim_config=config, opt_level="O2", jobs=os.cpu_count())
    variables = r"MAKEFLAGS=MODULES=clocker\ serial2console OPT_FAST=-O2"
    run(["env", variables, "bash", "build_sim.sh"], folder / "verilator.log")


def execute(out: Path) -> None:
    """Shows the console until the firmware ends the simulation."""
    last = b""
    # The console waits for input, so it is given a pipe that stays empty.
    with subprocess.Popen(["obj_dir/Vsim"], cwd=out / "gateware", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as sim:
        assert sim.stdout
        for line in sim.stdout:
            if line.strip() and b"Verilog $finish" not in line:
                last = line.strip()
                print(line.replace(b"\r", b"").decode(errors="replace"), end="", flush=True)
    if sim.returncode or last != FINISHED:
        raise Failure("the firmware did not finish")
