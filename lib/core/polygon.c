#include "core/polygon.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

ocrprep_status polygon_add(polygon *shape, ocrprep_point point, ocrprep_error *error)
{
    if (!array_reserve(&shape->items, &shape->capacity, shape->count + 1, sizeof point))
        return FAIL_MEMORY(error);
    shape->items[shape->count++] = point;
    return OCRPREP_OK;
}

ocrprep_status polygon_set(polygon *shape, const ocrprep_point *points, size_t count, ocrprep_error *error)
{
    if (!array_reserve(&shape->items, &shape->capacity, count, sizeof *points))
        return FAIL_MEMORY(error);
    if (count > 0)
        memmove(shape->items, points, count * sizeof *points);
    shape->count = count;
    return OCRPREP_OK;
}

void polygon_free(polygon *shape)
{
    free(shape->items);
    *shape = (polygon){0};
}
