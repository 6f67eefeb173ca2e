"""Builds a SoC of a VexRiscv, LiteDRAM and the unit in the folder above. No board has run it."""

import argparse
import logging
import os
import sys
from pathlib import Path

from litex.soc.integration.builder import Builder
from litex.soc.integration.common import get_mem_data

import firmware
import gateware
import simulation
from boards import BOARDS
from tools import Failure, logged

COMMANDS = {
    "gateware": "map the SoC and check that it fits; for an ECP5, route it and write its bitstream",
    "firmware": "link a network and its samples into a program for the board",
    "simulate": "run that program on the board's SoC under Verilator",
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("board", choices=BOARDS)
        command.add_argument(
            "--out", type=Path, metavar="DIR", help="by default build/BOARD, or build/BOARD-simulation"
        )
        if name == "gateware":
            command.add_argument("--mhz", type=float, help="the clock; by default the board's in boards.py")
            command.add_argument("--seed", type=int, default=1, help="of the placer")
        else:
            command.add_argument("network", type=Path, help="the folder from `warpmesh infer --emit`")
            command.add_argument("samples", type=Path, nargs="+", help="a .npy file of samples for each of its inputs")
    return parser.parse_args()


def build(arguments: argparse.Namespace) -> None:
    board, is_simulated = BOARDS[arguments.board], arguments.command == "simulate"
    out = (arguments.out or Path("build", arguments.board + ("-simulation" if is_simulated else ""))).resolve()
    if any(letter.isspace() for letter in f"{out}{Path(__file__).resolve()}{sys.prefix}"):
        raise Failure("LiteX's makefiles cannot take a space in the path of the output, the export or Python")
    if arguments.command == "gateware":
        with logged("LiteX", out / "litex.log"):
            soc = board.soc(arguments.mhz or board.mhz)
            Builder(soc, output_dir=out).build(run=False)
        gateware.build(soc, board.part, out / "gateware", arguments.seed)
        return

    # The firmware needs the SoC's addresses, and a simulated SoC then needs the firmware.
    soc = board.simulation([]) if is_simulated else board.soc(board.mhz)
    image = firmware.build(soc, arguments.network.resolve(), arguments.samples, out / "firmware")
    if is_simulated:
        simulation.build(board.simulation(get_mem_data(str(image), endianness="little")), out)
        simulation.execute(out)


def main() -> int:
    arguments = parse()
    # The tools that pip installs are beside this Python, whether or not its environment is active.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    logging.disable(logging.INFO)
    try:
        build(arguments)
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
