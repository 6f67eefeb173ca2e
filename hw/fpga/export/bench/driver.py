"""The types and functions of driver/warpmesh.h, for Python."""

import ctypes
import os
import re
from ctypes import CFUNCTYPE, Structure, c_bool, c_char_p, c_float, c_uint32, c_void_p
from pathlib import Path

Read = CFUNCTYPE(c_uint32, c_void_p, c_uint32)
Write = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32)
Wait = CFUNCTYPE(c_bool, c_void_p, c_bool)
Maintain = CFUNCTYPE(None, c_void_p, c_uint32, c_uint32)


class Bus(Structure):
    _fields_ = (("read", Read), ("write", Write), ("wait", Wait), ("context", c_void_p))


class Cache(Structure):
    _fields_ = (("clean", Maintain), ("invalidate", Maintain), ("context", c_void_p))


class Unit(Structure):
    _fields_ = (
        ("bus", Bus),
        *((name, c_uint32) for name in ("identity", "dim", "element", "element_bytes")),
        ("cache", Cache),
    )


class Gemm(Structure):
    _fields_ = (
        *((name, c_uint32) for name in "mnkabcd"),
        *((f"{name}_stride", c_uint32) for name in "abcd"),
        ("scale", c_float),
        *((name, c_bool) for name in ("relu", "full_c", "d_is_one_row", "transpose_a", "transpose_b")),
    )


library = ctypes.CDLL(os.environ["WARPMESH_DRIVER"])
library.warpmesh_message.restype = c_char_p
library.warpmesh_failed_address.restype = c_uint32

_header = (Path(__file__).parent.parent / "driver" / "warpmesh_registers.h").read_text()

# The numbers of warpmesh_registers.h, without their WARPMESH_.
CONSTANTS = {name: int(value, 0) for name, value in re.findall(r"(?m)^#define WARPMESH_(\w+) (\d\w*)$", _header)}
