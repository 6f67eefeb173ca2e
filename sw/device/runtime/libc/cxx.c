/* The functions that libstdc++'s headers call, under their linker names. There are no exceptions, so what would throw
 * one prints it and aborts. */
#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hook.h"
#include "operators.h"

/* This does without printf, which would double the size of a small program. */
static void put_number(size_t number) {
  if (number >= 10) put_number(number / 10);
  fputc('0' + number % 10, stderr);
}

static void stop(const char *exception, const char *message) {
  fputs(exception, stderr);
  if (message) fputs(": ", stderr), fputs(message, stderr);
  fputc('\n', stderr);
  abort();
}

#define THROWER(length, name, parameters, message) \
  static void name(const char *text) {             \
    (void)text;                                    \
    stop("std::" #name, message);                  \
  }                                                \
  ALIAS("_ZSt" #length "__throw_" #name parameters, name)
#define THROWS(length, name) THROWER(length, name, "v", NULL)
#define THROWS_TEXT(length, name) THROWER(length, name, "PKc", text)

THROWS(17, bad_alloc);
THROWS(28, bad_array_new_length);
THROWS(16, bad_cast);
THROWS(25, bad_function_call);
THROWS_TEXT(20, domain_error);
THROWS_TEXT(24, invalid_argument);
THROWS_TEXT(20, length_error);
THROWS_TEXT(19, logic_error);
THROWS_TEXT(20, out_of_range);
THROWS_TEXT(22, overflow_error);
THROWS_TEXT(19, range_error);
THROWS_TEXT(21, runtime_error);
THROWS_TEXT(23, underflow_error);

/* The library's formats have only these two conversions. */
static void out_of_range_formatted(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("std::out_of_range: ", stderr);
  while (*format) {
    if (!strncmp(format, "%zu", 3)) {
      put_number(va_arg(arguments, size_t)), format += 3;
    } else if (!strncmp(format, "%s", 2)) {
      fputs(va_arg(arguments, const char *), stderr), format += 2;
    } else {
      fputc(*format++, stderr);
    }
  }
  va_end(arguments);
  stop("", NULL);
}
ALIAS("_ZSt24__throw_out_of_range_fmtPKcz", out_of_range_formatted);

static void terminate(void) { stop("std::terminate", NULL); }
ALIAS("_ZSt9terminatev", terminate);

static void fail_assertion(const char *file, int line, const char *function, const char *condition) {
  (void)file, (void)line;
  stop(function, condition);
}
ALIAS("_ZSt21__glibcxx_assert_failPKciS0_S0_", fail_assertion);

/* Whether a type_info is make_shared's tag. There are none without RTTI. */
static bool is_shared_tag(void) { return false; }
ALIAS("_ZNSt19_Sp_make_shared_tag5_S_eqERKSt9type_info", is_shared_tag);

/* The forms of new and delete that libc.c lacks. */

#define NOTHROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

WEAK const char wm_nothrow __asm__("_ZSt7nothrow") = 0;

/* What a program's own delete will be given must come from its own new. */
static void *try_new(size_t bytes) { return wm_new == wm_allocate ? malloc(bytes ? bytes : 1) : wm_new(bytes); }
ALIAS("_Znw" SIZE_T NOTHROW, try_new);
ALIAS("_Zna" SIZE_T NOTHROW, try_new);

static void delete_tried(void *memory) { wm_delete(memory); }
ALIAS("_ZdlPv" NOTHROW, delete_tried);
ALIAS("_ZdaPv" NOTHROW, delete_tried);

static void *try_new_aligned(size_t bytes, size_t alignment) { return memalign(alignment, bytes ? bytes : 1); }
ALIAS("_Znw" SIZE_T ALIGNED NOTHROW, try_new_aligned);
ALIAS("_Zna" SIZE_T ALIGNED NOTHROW, try_new_aligned);

static void *new_aligned(size_t bytes, size_t alignment) {
  void *memory = try_new_aligned(bytes, alignment);
  if (!memory) stop("operator new", "out of memory");
  return memory;
}
ALIAS("_Znw" SIZE_T ALIGNED, new_aligned);
ALIAS("_Zna" SIZE_T ALIGNED, new_aligned);

static void delete_aligned(void *memory) { free(memory); }
ALIAS("_ZdlPv" ALIGNED, delete_aligned);
ALIAS("_ZdaPv" ALIGNED, delete_aligned);
ALIAS("_ZdlPv" SIZE_T ALIGNED, delete_aligned);
ALIAS("_ZdaPv" SIZE_T ALIGNED, delete_aligned);
