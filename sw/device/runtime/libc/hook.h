/* What the files in this folder share. They complete the C and C++ libraries, and are compiled once for all
 * configurations, so none may depend on a generated header. */
#ifndef WARPMESH_HOOK_H
#define WARPMESH_HOOK_H

#include <errno.h>

/* A program may define any of these functions itself, or use its name for something else. So none calls another. */
#define WEAK __attribute__((weak))

/* Makes `symbol` another such name for the function `body`, whatever the headers declare it as. */
#define ALIAS(symbol, body) ALIAS_NUMBERED(symbol, body, __COUNTER__)
#define ALIAS_NUMBERED(symbol, body, number) ALIAS_DECLARATION(symbol, body, number)
#define ALIAS_DECLARATION(symbol, body, number) \
  extern __typeof__(body) wm_alias_##number __asm__(symbol) __attribute__((weak, alias(#body)))

static inline int fail(int cause) {
  errno = cause;
  return -1;
}

#endif
