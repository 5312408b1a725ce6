#include "core/hash.h"

#define XXH_INLINE_ALL /* compiled in, so that the core needs no library but libc */
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}
