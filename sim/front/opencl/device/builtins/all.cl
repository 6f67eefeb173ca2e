/* OpenCL C's built-in functions. This is compiled once to bitcode, from which Clang takes what a program calls and
 * inlines it. Clang's own declarations come first, so a definition with the wrong result type does not compile. */
#include <opencl-c.h>

#include "abi.h"
#include "families.h"

/* Later files use helpers of earlier ones. */
#include "work_item.cl"
#include "atomics.cl"
#include "channels.cl"
#include "common.cl"
#include "convert.cl"
#include "integer.cl"
#include "math.cl"
#include "memory.cl"
#include "relational.cl"
#include "sub_group.cl"
