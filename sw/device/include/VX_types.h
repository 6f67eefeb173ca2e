/* The cores' control and status registers, under Vortex's names. Assembly may include this file. */
#ifndef VX_TYPES_H
#define VX_TYPES_H

#include <warpmesh/isa.h>

#define VX_CSR_FFLAGS 0x001
#define VX_CSR_FRM 0x002
#define VX_CSR_FCSR 0x003
#define VX_CSR_MISA 0x301
#define VX_CSR_MCYCLE 0xB00
#define VX_CSR_MCYCLE_H 0xB80
#define VX_CSR_MINSTRET 0xB02
#define VX_CSR_MINSTRET_H 0xB82
#define VX_CSR_MVENDORID 0xF11
#define VX_CSR_MARCHID 0xF12
#define VX_CSR_MIMPID 0xF13
#define VX_CSR_MHARTID 0xF14 /* (core * NUM_WARPS + warp) * NUM_THREADS + lane */

#define VX_CSR_THREAD_ID WM_CSR_THREAD_ID /* lane in the warp */
#define VX_CSR_WARP_ID WM_CSR_WARP_ID /* warp in the core */
#define VX_CSR_CORE_ID WM_CSR_CORE_ID /* core in the machine */
#define VX_CSR_WARP_MASK WM_CSR_WARP_MASK /* warps of this core that have an enabled lane */
#define VX_CSR_THREAD_MASK WM_CSR_THREAD_MASK /* enabled lanes of this warp */
#define VX_CSR_NUM_THREADS WM_CSR_NUM_THREADS
#define VX_CSR_NUM_WARPS WM_CSR_NUM_WARPS
#define VX_CSR_NUM_CORES WM_CSR_NUM_CORES

#endif
