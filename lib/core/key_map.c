#include "core/key_map.h"

#include <stdlib.h>

#include "core/memory.h"

#define FIRST_CAPACITY 64

/* Open addressing. Key 0 marks a free slot, so that key is stored as 1. */
typedef struct key_slot {
    uint64_t key, value;
} key_slot;

static key_slot *find(const key_map *map, uint64_t key)
{
    size_t index = key % map->capacity;
    while (map->slots[index].key != 0 && map->slots[index].key != key)
        index = (index + 1) % map->capacity;
    return &map->slots[index];
}

static ocrprep_status grow(key_map *map, ocrprep_error *error)
{
    key_map larger = {.count = map->count, .capacity = MAX(2 * map->capacity, FIRST_CAPACITY)};
    if (!(larger.slots = alloc_zeroed(larger.capacity, sizeof *larger.slots)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key != 0)
            *find(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return OCRPREP_OK;
}

uint64_t key_map_get(const key_map *map, uint64_t key)
{
    return map->capacity > 0 ? find(map, MAX(key, 1))->value : 0;
}

ocrprep_status key_map_put(key_map *map, uint64_t key, uint64_t value, ocrprep_error *error)
{
    if (4 * map->count >= 3 * map->capacity)
        TRY(grow(map, error));
    key_slot *slot = find(map, MAX(key, 1));
    map->count += slot->key == 0;
    *slot = (key_slot){MAX(key, 1), value};
    return OCRPREP_OK;
}

void key_map_free(key_map *map)
{
    free(map->slots);
    *map = (key_map){0};
}
