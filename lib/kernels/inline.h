/* For a kernel's body, which is compiled afresh for each constant that its callers pass. */
#ifndef KERNELS_INLINE_H
#define KERNELS_INLINE_H

#define SPECIALISED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#endif
