/* Which instructions the kernels may use. */
#ifndef KERNELS_CPU_H
#define KERNELS_CPU_H

#include <stdbool.h>

/* On one architecture, each level includes those before it. */
typedef enum cpu_level {
    CPU_SCALAR,
    CPU_AVX2,        /* with FMA */
    CPU_AVX512,      /* F, BW, DQ and VL: Skylake servers */
    CPU_AVX512_VNNI, /* Cascade Lake */
    CPU_AVX512_VBMI, /* Ice Lake, Zen 4 */
    CPU_NEON,
    CPU_LEVEL_COUNT,
} cpu_level;

bool cpu_supports(cpu_level level);
const char *cpu_level_name(cpu_level level);
/* The best level that this processor has, capped by the environment's OCRPREP_CPU. */
cpu_level cpu_level_in_use(void);
/* False if OCRPREP_CPU is set to something other than a level's name; it then caps nothing. */
bool cpu_cap_is_valid(void);

#endif
