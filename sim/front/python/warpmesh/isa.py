"""The encodings of the unit's commands, which come from the same tables as the hardware does.

`CONSTANTS` has the whole memory map by name. The addresses that a test most needs are also here as they stand.
"""

from . import _native

CONSTANTS: dict[str, int] = _native.constants()

OPERAND_A = CONSTANTS["OPERAND_A"]
"""Where A is in main memory, by convention."""
OPERAND_B = CONSTANTS["OPERAND_B"]
"""Where B is."""
RESULT = CONSTANTS["RESULT"]
"""Where results go."""
GARBAGE_ADDRESS = CONSTANTS["GARBAGE_ADDRESS"]
"""The local address that reads as zeros and discards what is written."""


def pack(group: str, /, **fields: int) -> int:
    """A word with these values in the fields of a group, such as `config_load`, and zeros elsewhere.

    The groups of a command's operands have rs1 in the low 64 bits and rs2 above. A value that does not fit is refused.
    """
    return _native.pack(group, list(fields.items()))


def accumulator(row: int = 0, *, accumulate: bool = False, full_width: bool = False) -> int:
    """The local address of a row of the accumulator. That of a scratchpad row is just its number.

    A write with `accumulate` adds instead of replacing, and a store with `full_width` gives the raw sums.
    """
    return pack("local", accumulator=1, row=row, accumulate=accumulate, full_width=full_width)


def tile(address: int, rows: int, columns: int) -> int:
    """The operand that names a rectangle at a local address."""
    return pack("tile", address=address, rows=rows, columns=columns)
