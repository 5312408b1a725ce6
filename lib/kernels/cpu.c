#include "kernels/cpu.h"

#include <stdlib.h>
#include <strings.h>

bool cpu_supports(cpu_level level)
{
#if defined(__x86_64__)
    if (level == CPU_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (level == CPU_AVX512)
        return cpu_supports(CPU_AVX2) && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (level == CPU_AVX512_VNNI)
        return cpu_supports(CPU_AVX512) && __builtin_cpu_supports("avx512vnni");
    if (level == CPU_AVX512_VBMI)
        return cpu_supports(CPU_AVX512_VNNI) && __builtin_cpu_supports("avx512vbmi");
#elif defined(__aarch64__)
    if (level == CPU_NEON)
        return true;
#endif
    return level == CPU_SCALAR;
}

const char *cpu_level_name(cpu_level level)
{
    static const char *const names[CPU_LEVEL_COUNT] = {"scalar", "avx2", "avx512", "avx512vnni", "avx512vbmi", "neon"};
    return names[level];
}

/* The level that OCRPREP_CPU names; the highest if it is unset or empty; CPU_LEVEL_COUNT for any other text. */
static cpu_level cap(void)
{
    const char *name = getenv("OCRPREP_CPU");
    if (!name || !*name)
        return CPU_LEVEL_COUNT - 1;
    cpu_level level = CPU_SCALAR;
    while (level < CPU_LEVEL_COUNT && strcasecmp(name, cpu_level_name(level)) != 0)
        level++;
    return level;
}

bool cpu_cap_is_valid(void)
{
    return cap() != CPU_LEVEL_COUNT;
}

cpu_level cpu_level_in_use(void)
{
    cpu_level level = cap();
    while (!cpu_supports(level))
        level--;
    return level;
}
