/* XXH3. Crop names, shards and splits depend on its values, so it can never change. */
#ifndef CORE_HASH_H
#define CORE_HASH_H

#include "ocrprep/core.h"

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
/* A hash as a number from 0 up to 1. */
static inline double hash_share(uint64_t hash)
{
    return (double)(hash >> 11) * 0x1p-53;
}

#endif
