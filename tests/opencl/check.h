/* Assertions for host programs. */
#include <stdio.h>
#include <stdlib.h>

#define EQUAL(found, expected) check_equal(found, expected, #found, __LINE__)
#define OK(call) EQUAL(call, CL_SUCCESS)

/* For a function that returns an object, and takes the place for its status last. */
#define MAKE(function, ...)                            \
  ({                                                   \
    cl_int status;                                     \
    __auto_type made = function(__VA_ARGS__, &status); \
    OK(status);                                        \
    made;                                              \
  })
#define REFUSES(expected, function, ...)       \
  ({                                           \
    cl_int status;                             \
    EQUAL(!function(__VA_ARGS__, &status), 1); \
    EQUAL(status, expected);                   \
  })

static void check_equal(long double found, long double expected, const char *text, int line) {
  if (found == expected) return;
  fprintf(stderr, "line %d: %s is %Lg, not %Lg\n", line, text, found, expected);
  exit(1);
}
