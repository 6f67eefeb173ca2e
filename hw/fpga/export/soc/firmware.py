"""Links a network from `warpmesh infer --emit`, its samples and the driver into one program for main RAM."""

from pathlib import Path
from typing import Any

import numpy as np
from litex.soc.cores.cpu import vexriscv
from litex.soc.integration.builder import Builder, soc_directory

from tools import Failure, find, logged, run
from warpmesh_core import EXPORT

SOURCES = EXPORT / "soc" / "firmware"
# By this version of the ISA, `rv32im` has the CSR instructions, and still names a build of picolibc.
FLAGS = "-march=rv32im -misa-spec=2.2 -mabi=ilp32 --specs=picolibc.specs -O2 -g -Wall -Werror -D__vexriscv__"


def load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return np.lib.format.read_array(file)
    except (OSError, ValueError) as error:
        raise Failure(f"cannot read {path} as a .npy file: {error}") from None


def write_samples(inputs: list[Any], folder: Path) -> None:
    text, rows = "", ""
    for n, array in enumerate(inputs):
        (folder / f"input_{n}.bin").write_bytes(array.astype(array.dtype.newbyteorder("<")).tobytes())
        text += f'__asm__(".pushsection .rodata; start_{n}: .incbin \\"input_{n}.bin\\"; end_{n}: .popsection");\n'
        text += f"extern const uint8_t start_{n}[], end_{n}[];\n"
        shape = ", ".join(map(str, (*array.shape, 0)))
        rows += f"  {{NETWORK_{array.dtype.name.upper()}, {array.ndim}, (const uint32_t[]){{{shape}}}, "
        rows += f"start_{n}, end_{n}}},\n"
    (folder / "samples.h").write_text(f"{text}static const samples_t samples[] = {{\n{rows}}};\n")


def build(soc: Any, network: Path, samples: list[Path], folder: Path) -> Path:
    """Returns the program's image."""
    if not (network / "network.h").is_file():
        raise Failure(f"{network} is not from `warpmesh infer --emit`: it has no network.h")
    inputs = [load(path) for path in samples]
    image = folder / "firmware.bin"
    image.unlink(missing_ok=True)
    with logged("LiteX", folder / "litex.log"):
        Builder(soc, output_dir=folder / "soc", compile_software=False).build(run=False)
    write_samples(inputs, folder)

    litex = [folder / "soc/software/include", Path(soc_directory, "software/include"), Path(vexriscv.__file__).parent]
    includes = [f"-I{it}" for it in (folder, network, network / "lib", EXPORT / "driver")]
    includes += [f"-isystem{it}" for it in litex]
    sources = [*sorted(network.glob("*.c")), *sorted(SOURCES.glob("*.c")), EXPORT / "driver/warpmesh.c"]
    # picolibc's script has code and constants in `flash`. Each takes half of main RAM.
    ram = soc.bus.regions["main_ram"]
    half = ram.size // 2
    layout = {
        "flash": ram.origin,
        "flash_size": half,
        "ram": ram.origin + half,
        "ram_size": half,
        "stack_size": 1 << 16,
    }
    symbols = [f"-Wl,--defsym=__{name}={value:#x}" for name, value in layout.items()]
    gcc = find("riscv64-unknown-elf-gcc")
    run([gcc, *FLAGS.split(), *includes, *symbols, *sources, "-lm", "-o", "firmware.elf"], folder / "gcc.log")
    run([find("riscv64-unknown-elf-objcopy"), "-O", "binary", "firmware.elf", image], folder / "objcopy.log")
    print(f"wrote {image}", flush=True)
    return image
