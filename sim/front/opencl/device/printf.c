/* OpenCL C's printf. It differs from C's in its vectors (%v4hlf), in that `l` means 64 bits, and in that a float
 * arrives as a float. Each value is formatted by the C library.
 *
 * The print buffer starts with a count of the bytes that have been asked for. A call measures its text and claims that
 * many with one atomic addition, so the texts of two calls never mix. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "abi.h"

struct print_buffer {
  uint32_t claimed;
  char text[];
};

/* A stream that counts its characters, and stores the first `room` of them. */
struct sink {
  FILE stream;
  char *text;
  uint32_t length, room;
};

static int put(char character, FILE *stream) {
  struct sink *sink = (struct sink *)stream;
  if (sink->length < sink->room) sink->text[sink->length] = character;
  sink->length++;
  return (unsigned char)character;
}

struct conversion {
  /* The same for one value, as C spells it. */
  char in_c[32];
  char letter;
  bool is_float;
  /* `elements` is 0 for a scalar. */
  unsigned elements, element_bytes;
};

static bool skip(const char **text, const char *prefix) {
  size_t length = 0;
  for (; prefix[length]; length++)
    if ((*text)[length] != prefix[length]) return false;
  *text += length;
  return true;
}

static bool is_one_of(char character, const char *set) {
  while (*set && *set != character) set++;
  return *set;
}

/* Reads what follows a percent sign, and says whether it is a conversion. */
static bool parse(const char **format, struct conversion *it) {
  char *in_c = it->in_c;
  *in_c++ = '%';
  while (is_one_of(**format, "-+ #.0123456789") && in_c < it->in_c + sizeof it->in_c - sizeof "lld")
    *in_c++ = *(*format)++;
  it->elements = 0;
  if (skip(format, "v")) {
    it->elements = skip(format, "16") ? 16 : is_one_of(**format, "2348") ? *(*format)++ - '0' : 0;
    if (!it->elements) return false;
  }
  it->element_bytes = skip(format, "hh") ? 1 : skip(format, "hl") ? 4 : skip(format, "h") ? 2 : 4;
  if (skip(format, "ll") || skip(format, "l")) it->element_bytes = 8;
  skip(format, "z");
  it->letter = *(*format)++;
  it->is_float = is_one_of(it->letter, "aAeEfFgG");
  bool is_integer = is_one_of(it->letter, "diouxX");
  if (is_integer) *in_c++ = 'l', *in_c++ = 'l';
  *in_c++ = it->letter;
  *in_c = 0;
  if (it->is_float && !it->elements) it->element_bytes = sizeof(float);
  if (it->is_float) return it->element_bytes == sizeof(float);
  return is_integer || (is_one_of(it->letter, "csp") && !it->elements && it->element_bytes == 4);
}

static void print_value(FILE *stream, const struct conversion *it, const char *bytes) {
  union {
    uint64_t integer;
    float real;
    const char *pointer;
  } value = {0};
  memcpy(&value, bytes, it->element_bytes);
  unsigned spare_bits = 64 - 8 * it->element_bytes;
  if (it->is_float)
    fprintf(stream, it->in_c, (double)value.real);
  else if (is_one_of(it->letter, "di"))
    fprintf(stream, it->in_c, (long long)(value.integer << spare_bits) >> spare_bits);
  else if (is_one_of(it->letter, "csp"))
    fprintf(stream, it->in_c, value.pointer);
  else
    fprintf(stream, it->in_c, value.integer);
}

static bool print(FILE *stream, const char *format, va_list arguments) {
  while (*format) {
    if (!skip(&format, "%") || *format == '%') {
      put(*format++, stream);
      continue;
    }
    struct conversion it;
    if (!parse(&format, &it)) return false;
    /* Up to 8 bytes are passed by value, and more by reference. A vector of 3 has the size of one of 4. */
    unsigned count = it.elements ? it.elements : 1, bytes = (count + (count == 3)) * it.element_bytes;
    uint64_t word = bytes == 8 ? va_arg(arguments, uint64_t) : va_arg(arguments, uint32_t);
    const char *values = bytes > 8 ? (const char *)(uintptr_t)word : (const char *)&word;
    for (unsigned i = 0; i < count; i++) {
      if (i) put(',', stream);
      print_value(stream, &it, values + i * it.element_bytes);
    }
  }
  return true;
}

int opencl_printf(const char *format, ...) __asm__("printf");

int opencl_printf(const char *format, ...) {
  struct sink sink = {.stream = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE)};
  va_list arguments;
  va_start(arguments, format);
  bool is_valid = print(&sink.stream, format, arguments);
  va_end(arguments);
  if (!is_valid) return -1;

  struct print_buffer *buffer = (struct print_buffer *)metadata(KNL_PRINT_ADDR);
  uint32_t capacity = metadata(KNL_PRINT_SIZE) - sizeof *buffer, length = sink.length;
  /* Once the buffer is full, the count stays where it cannot wrap. */
  if (__atomic_load_n(&buffer->claimed, __ATOMIC_RELAXED) > capacity) return -1;
  uint32_t start = __atomic_fetch_add(&buffer->claimed, length, __ATOMIC_RELAXED);
  if (start > capacity) return -1;

  sink.text = buffer->text + start;
  sink.length = 0;
  sink.room = capacity - start;
  va_start(arguments, format);
  print(&sink.stream, format, arguments);
  va_end(arguments);
  __asm__ volatile("csrwi %0, 1" : : "i"(CSR_PRINT));
  return length <= sink.room ? 0 : -1;
}
