"""Compiles the C driver and the Verilog of the folder above, and runs the tests on Icarus Verilog."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

TOP = "@TOP@"
EXPORT = Path(__file__).resolve().parent.parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", metavar="REGEX", help="run only the tests whose names match")
    parser.add_argument("--seed", type=int, default=1, help="of the matrices and the stalls")
    parser.add_argument("--waves", action="store_true", help="record a waveform in the build folder")
    parser.add_argument("--build", type=Path, default=EXPORT / "bench" / "build", metavar="DIR")
    parser.add_argument("--netlist", type=Path, nargs="+", metavar="FILE", help="simulate these instead of the source")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    build.mkdir(parents=True, exist_ok=True)
    driver = build / "libwarpmesh.so"
    flags = ["-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run([os.environ.get("CC", "cc"), *flags, "-o", driver, EXPORT / "driver" / "warpmesh.c"], check=True)

    runner = get_runner("icarus")
    runner.build(
        sources=[*(arguments.netlist or [EXPORT / f"{TOP}.v"]), EXPORT / f"{TOP}_axi.v"],
        hdl_toplevel=f"{TOP}_axi",
        build_dir=build,
        always=True,
        timescale=("1ns", "1ps"),
        waves=arguments.waves,
    )
    results = runner.test(
        test_module=["products", "recovery"],
        hdl_toplevel=f"{TOP}_axi",
        test_filter=arguments.only,
        seed=arguments.seed,
        waves=arguments.waves,
        extra_env={"WARPMESH_DRIVER": str(driver)},
    )
    tests, failures = get_results(results)
    return 0 if tests and not failures else 1


if __name__ == "__main__":
    sys.exit(main())
