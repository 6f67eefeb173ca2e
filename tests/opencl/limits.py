"""Kernels that a device must run or stop, depending on its settings. The argument names the case."""

import sys

import numpy as np
from common import OTHER, QUEUE, buffer, build, numbers, read

MANY = "".join(f", int a{it}" for it in range(200))
SOURCE = f"""kernel void count(global int *it) {{ atomic_inc(it + 1); }}
kernel void deep(global int *it) {{
  volatile int all[3000];
  for (int i = 0; i < 3000; i++) all[i] = get_global_id(0);
  for (int i = 0; i < 3000; i++) it[get_global_id(0)] += all[i];
}}
kernel void many(global int *it{MANY}) {{
  *(volatile global int *)a4 = 1;
}}
kernel void grow(global int *it, int bytes) {{
  volatile char *all = (char *)(size_t)__builtin_alloca(bytes);
  *it = *all = 1;
}}"""

program, it = build(SOURCE), buffer(0 * numbers(3))
if sys.argv[1] == "race":
    for event in [program.count(queue, [8], None, it) for queue in [QUEUE, OTHER]]:
        event.wait()
elif sys.argv[1] == "deep":
    program.deep(QUEUE, [3], None, it)
elif sys.argv[1] == "grow":
    program.grow(QUEUE, [3], None, it, np.int32(10000))
else:
    program.many(QUEUE, [1], None, it, *map(np.int32, range(200)))
print(read(it))
