"""Synthesises each unit of measured.csv again, and rewrites its figures. Each takes a few minutes.

Usage: python3 sim/front/sweep/area/measure.py scripts/warpmesh

To add a unit, add a line with its preset and settings.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(__file__).with_name("measured.csv")


def figures(report_file: Path) -> dict[str, int]:
    """The columns of a unit, from the report of its synthesis."""
    report = json.loads(report_file.read_text())
    luts = {block["name"]: block["luts"] for block in report["blocks"]}
    parts = {"array": luts["execute"] + luts["accumulator"], "load": luts["load"], "store": luts["store"]}
    parts["control"] = report["luts"] - sum(parts.values())
    return {f"{name}_luts": count for name, count in parts.items()} | {name: report[name] for name in ("dsps", "brams")}


def measure(warpmesh: str, unit: str) -> dict[str, int]:
    preset, *settings = unit.split()
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [warpmesh, "synth", "--target=xc7", "--no-route", f"--config={preset}", f"--report={report}"]
        # A unit that is too big for the part ends with status 1, and is still counted in full.
        subprocess.run(command + [f"--set={it}" for it in settings], check=False)
        if not report.exists():
            sys.exit(f"cannot synthesise `{unit}`")
        return figures(report)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    units = [row["unit"] for row in csv.DictReader(DATA.read_text().splitlines())]
    rows = [{"unit": unit, **measure(sys.argv[1], unit)} for unit in units]
    with DATA.open("w") as out:
        writer = csv.DictWriter(out, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
