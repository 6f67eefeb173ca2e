"""What the tests that use PyOpenCL share. It needs two devices."""

from typing import Any

import numpy as np
import pyopencl as cl

(PLATFORM,) = cl.get_platforms()
CONTEXT = cl.Context(PLATFORM.get_devices())
QUEUE, OTHER = (cl.CommandQueue(CONTEXT, it, cl.command_queue_properties.PROFILING_ENABLE) for it in CONTEXT.devices)
TWICE = "kernel void twice(global int *it) { it[get_global_id(0)] *= 2; }"
CHANNELS = "#pragma OPENCL EXTENSION cl_intel_channels : enable\n"


def build(source: str, options: Any = ()) -> Any:
    return cl.Program(CONTEXT, source).build(list(options), cache_dir=False)


def numbers(count: int = 256) -> Any:
    return np.arange(count, dtype=np.int32)


def buffer(values: Any, flag: int = cl.mem_flags.COPY_HOST_PTR) -> Any:
    return cl.Buffer(CONTEXT, flag, hostbuf=values)


def read(it: Any, queue: Any = QUEUE) -> Any:
    values = np.empty(it.size // 4, np.int32)
    cl.enqueue_copy(queue, values, it)
    return values
