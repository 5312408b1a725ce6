/* For a kernel's body, which is compiled afresh for each constant that its callers pass. */
#ifndef KERNELS_INLINE_H
#define KERNELS_INLINE_H

#ifdef KERNELS_SANITIZED
/* Instrumenting every unrolled copy takes the compiler minutes, and checks nothing more. */
#define SPECIALISED static inline
#define UNROLLED
#else
#define SPECIALISED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 24")
#endif

/* Counts `name` from 0 to below a small constant, fully unrolled so that arrays of vectors stay in registers. */
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define UNROLL(name, count) UNROLLED for (int name = 0; name < (count); name++)

#endif
