/* Puts values in the bit fields of commands. Gemmini's macros return nothing, so one that does not fit ends the
 * program. */
#ifndef WARPMESH_FIELDS_H
#define WARPMESH_FIELDS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef WM_SCALAR /* which returns a status */
static inline __attribute__((noreturn, cold)) void wm_refuse(const char *why) {
  puts(why);
  exit(1);
}
#endif

static inline __attribute__((always_inline)) uint64_t wm_at_most(uint64_t value, uint64_t most, const char *otherwise) {
  if (value > most) wm_refuse(otherwise);
  return value;
}

/* The largest value of the bit field that WM_##field fills. */
#define WM_FIELD_MAX(field) (WM_##field(UINT64_MAX) / WM_##field(1))

/* `value`, which must fit that field. A constant costs nothing. */
#define WM_FITTING(field, value) \
  wm_at_most((uint64_t)(value), WM_FIELD_MAX(field), "a value does not fit the field " #field)

/* The same, in its place. A flag is set by any value but 0. */
#define WM_PUT(field, value) WM_##field(WM_FITTING(field, value))
#define WM_FLAG(field, value) WM_##field((value) != 0)

/* A value that is known to fit, in its place. */
#define WM_PUT_FITTING(field, value) WM_##field(value)

#endif
