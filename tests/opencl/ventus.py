"""Reads the launch CSRs and the metadata block by the names in Ventus's own header, whose folder is the argument."""

import shlex
import sys

import numpy as np
import pyopencl as cl

SOURCE = """
#include "ventus.h"
#define csr(number) ({ uint value; __asm__ volatile("csrr %0, %1" : "=r"(value) : "i"(number)); value; })
#define field(offset) (*(global uint *)(csr(CSR_KNL) + offset))
#define three(x, y, z) (uint4)(field(x), field(y), field(z), 0)

kernel void show(global uint4 *all) {
  local volatile uint mark;
  uint private_word = 0, item = get_local_id(0) + 5 * (get_local_id(1) + 2 * get_local_id(2));
  if (item == 0) mark = 1;
  if (get_global_id(0) != 7 + 9 || get_global_id(1) != 8 + 5 || get_global_id(2) != 9 + 7) return;
  printf("here\\n");
  all[0] = (uint4)(csr(CSR_TID), csr(CSR_NUMW), csr(CSR_NUMT), csr(CSR_WID));
  all[1] = (uint4)(csr(CSR_GID_X), csr(CSR_GID_Y), csr(CSR_GID_Z), field(KNL_WORK_DIM));
  all[2] = three(KNL_GL_SIZE_X, KNL_GL_SIZE_Y, KNL_GL_SIZE_Z);
  all[3] = three(KNL_LC_SIZE_X, KNL_LC_SIZE_Y, KNL_LC_SIZE_Z);
  all[4] = three(KNL_GL_OFFSET_X, KNL_GL_OFFSET_Y, KNL_GL_OFFSET_Z);
  all[5] = (uint4)(*(global uint *)field(KNL_ARG_BASE) == (uint)all, field(KNL_ENTRY) >= 0x80000000,
                   ((global char *)field(KNL_PRINT_ADDR))[4] == 'h', field(KNL_PRINT_SIZE) >= 1 << 20);
  all[6] = (uint4)(csr(CSR_PRINT) != 0, csr(CSR_LDS) >> 24 == 0xFF, csr(CSR_WGID) < 32,
                   csr(CSR_PDS) - (uint)&private_word < 8 * 8208);
}
"""

context = cl.Context(cl.get_platforms()[0].get_devices())
queue, found = cl.CommandQueue(context), np.zeros((7, 4), np.uint32)
on_device = cl.Buffer(context, 0, found.nbytes)
program = cl.Program(context, SOURCE).build(["-I", shlex.quote(sys.argv[1])], cache_dir=False)
program.show(queue, [10, 6, 8], [5, 2, 2], on_device, global_offset=[7, 8, 9])
cl.enqueue_copy(queue, found, on_device)
expected = [[16, 3, 8, 2], [1, 2, 3, 3], [10, 6, 8, 0], [5, 2, 2, 0], [7, 8, 9, 0], [1] * 4, [1] * 4]
np.testing.assert_array_equal(found, expected)
