/* Vortex's names for console output. Any thread may print, with these or with stdio.h; lines are never mixed. */
#ifndef VX_PRINT_H
#define VX_PRINT_H

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

int vx_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
int vx_vprintf(const char *format, va_list arguments);
void vx_putchar(int character);

/* The base is from 2 to 36. Only base 10 prints a sign; the others show the value's bits. */
void vx_putint(int value, int base);

/* The precision is the number of digits after the point. */
void vx_putfloat(float value, int precision);

#ifdef __cplusplus
}
#endif

#endif
