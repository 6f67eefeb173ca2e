"""Runs one kernel of faulty.cl, on a sub-buffer of 33 numbers and a buffer that has never been written."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
program = cl.Program(context, Path(__file__).with_suffix(".cl").read_text()).build(cache_dir=False)
whole = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(256, dtype=np.int32))
numbers, blank = whole.get_sub_region(128, 4 * 33), cl.Buffer(context, 0, 4 * 32)
for name in sys.argv[1:]:
    getattr(program, name)(queue, [32], [16], numbers, blank).wait()
