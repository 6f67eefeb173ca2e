/* How a program gets the operator library: the functions that are declared WM_API, whose sources are in lib/warpmesh.
 *
 * Either compile those sources and link them, or define WM_UNITY_BUILD and put `lib` on the include path, as warpmesh
 * does. Each source is then compiled with the file that calls it, so that constant arguments fold into its code. */
#ifndef WARPMESH_LINKAGE_H
#define WARPMESH_LINKAGE_H

#if defined(WM_UNITY_BUILD)
#define WM_API static inline
#elif defined(__cplusplus)
#define WM_API extern "C"
#else
#define WM_API
#endif

/* A file whose calls all have constant sizes may define this as 1. The compiler then need not optimise the code for
 * other sizes before it finds that unused, which takes it several times as long. */
#ifndef WM_FIXED_SHAPES
#define WM_FIXED_SHAPES 0
#endif

#endif
