/* XXH3. Crop names, shards and splits depend on its values, so it can never change. */
#ifndef CORE_HASH_H
#define CORE_HASH_H

#include "ocrprep/core.h"

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

#endif
