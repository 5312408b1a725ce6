/* A hash table in memory, from 64-bit hashes to 64-bit values. Start with {0}. Several threads may read at once. */
#ifndef CORE_KEY_MAP_H
#define CORE_KEY_MAP_H

#include "core/error.h"

typedef struct key_map {
    struct key_slot *slots;
    size_t count, capacity;
} key_map;

/* An absent value reads as 0. */
uint64_t key_map_get(const key_map *map, uint64_t key);
ocrprep_status key_map_put(key_map *map, uint64_t key, uint64_t value, ocrprep_error *error);
void key_map_free(key_map *map);

#endif
