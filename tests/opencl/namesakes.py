"""Runs two programs whose kernels have the same name and lines."""

import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
numbers = cl.Buffer(context, cl.mem_flags.READ_WRITE, 64)
for step in ("o[i] * 3 + j", "o[i] / (j + 1) + 7"):
    source = f"kernel void k(global int *o) {{ int i = get_global_id(0); for (int j = 0; j < 50; j++) o[i] = {step}; }}"
    cl.Program(context, source).build().k(queue, (16,), None, numbers).wait()
