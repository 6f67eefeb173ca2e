/* Gemmini's C interface to the matrix unit. It works on the RV32 cluster and on the RV64 hart alike. */
#ifndef GEMMINI_H
#define GEMMINI_H

/* Programs count on getting these from here. */
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <type_traits>
#include <utility>
#endif

#include <include/gemmini_params.h>
#include <warpmesh/commands.h>

#endif
