"""From LiteX's Verilog to a count of its cells and, for an ECP5, to a bitstream.

The tools are given only names within their folder, since their WebAssembly builds cannot see every other.
"""

import json
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from tools import Failure, find, run

CATALOGUE = json.loads((Path(__file__).parent / "parts.json").read_text())
RESOURCES = {"luts": "LUTs", "ffs": "flip-flops", "dsps": "DSPs", "brams": "block RAMs"}

SYNTHESIS = {"ecp5": "synth_ecp5", "xc7": "synth_xilinx -family xc7 -flatten"}


def build(soc: Any, part_name: str, folder: Path, seed: int) -> None:
    """Leaves a bitstream in `folder` only if it meets its timing."""
    part = next(it for it in CATALOGUE["parts"] if it["name"] == part_name)
    top = soc.get_build_name()
    (folder / f"{top}.bit").unlink(missing_ok=True)
    sources = [Path(source[0]) for source in soc.platform.sources]
    for source in sources:
        if source.parent != folder:
            shutil.copy(source, folder)
    names = " ".join(source.name for source in sources)
    script = f"read_verilog -defer {names}; {SYNTHESIS[part['family']]} -top {top}; tee -q -o cells.json stat -json"
    if part["family"] == "ecp5":
        script += f"; write_json {top}.json"
    run([find("yosys", "WARPMESH_YOSYS"), "-p", script], folder / "yosys.log")
    check_fit(part, json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"])
    if part["family"] == "ecp5":
        route(soc, folder, seed)
    else:
        print(f"no open tool here routes an {part_name}; Vivado's script is {folder / top}.tcl")


def check_fit(part: dict[str, Any], cells: dict[str, int]) -> None:
    costs, used = CATALOGUE["cells"][part["family"]], Counter[str]()
    for cell in cells.keys() & costs.keys():
        used.update({resource: cells[cell] * each for resource, each in costs[cell].items()})
    for resource, name in RESOURCES.items():
        print(f"{name:<11}{used[resource]:>7,} of {part[resource]:,}")
    print("other cells:", ", ".join(f"{count} {cell}" for cell, count in cells.items() if cell not in costs))
    if short := [name for resource, name in RESOURCES.items() if used[resource] > part[resource]]:
        raise Failure(f"the {part['name']} has too few {' and '.join(short)}")
    print(f"the SoC fits an {part['name']}", flush=True)


def route(soc: Any, folder: Path, seed: int) -> None:
    top = soc.get_build_name()
    toolchain = soc.platform.toolchain
    family, size, speed, package = toolchain.nextpnr_ecp5_parse_device(soc.platform.device)
    device = [f"--{toolchain.nextpnr_ecp5_architectures[f'{family}-{size}']}", "--package", package, "--speed", speed]
    files = ["--json", f"{top}.json", "--lpf", f"{top}.lpf", "--textcfg", f"{top}.config", "--report", "timing.json"]
    options = ["--seed", str(seed), "--placer", "static", "--router", "router1", "--timing-allow-fail"]
    run([find("nextpnr-ecp5", "WARPMESH_NEXTPNR"), *device, *files, *options], folder / "nextpnr.log")
    check_timing(json.loads((folder / "timing.json").read_text())["fmax"], soc.sys_clk_freq / 1e6)
    pack = [find("ecppack", "WARPMESH_ECPPACK"), "--compress", f"{top}.config", f"{top}.bit"]
    run(pack, folder / "ecppack.log")
    print(f"wrote {folder / top}.bit")


def check_timing(clocks: dict[str, dict[str, float]], mhz: float) -> None:
    for name, clock in clocks.items():
        print(f"the clock {name} runs at {clock['constraint']:.1f} MHz, and could reach {clock['achieved']:.1f}")
    if not any(abs(clock["constraint"] - mhz) < mhz / 100 for clock in clocks.values()):
        raise Failure(f"nextpnr timed no clock at {mhz:g} MHz")
    if any(clock["achieved"] < clock["constraint"] for clock in clocks.values()):
        raise Failure("the SoC misses its timing, so no bitstream was written; try another --seed or a lower --mhz")
