#include "geometry/components.h"

#include "core/error.h"
#include "core/memory.h"

/* Each span points to an earlier one of its part, or to itself. */
static size_t root_of(size_t *links, size_t at)
{
    while (links[at] != at) {
        links[at] = links[links[at]];
        at = links[at];
    }
    return at;
}

static void join(size_t *links, size_t a, size_t b)
{
    a = root_of(links, a);
    b = root_of(links, b);
    links[MAX(a, b)] = MIN(a, b);
}

ocrprep_status spans_number_parts(const span_list *spans, size_t **parts, size_t *part_count, ocrprep_error *error)
{
    size_t *links = *parts = alloc_array(spans->count, sizeof *links);
    if (!links)
        return FAIL_MEMORY(error);
    const span *runs = spans->items;
    for (size_t i = 0, above = 0; i < spans->count; i++) {
        links[i] = i;
        int row = runs[i].y - 1;
        while (runs[above].y < row || (runs[above].y == row && runs[above].last < runs[i].first - 1))
            above++;
        for (size_t j = above; j < i && runs[j].y == row && runs[j].first <= runs[i].last + 1; j++)
            join(links, i, j);
    }
    /* Links point backwards, so each is already a number by the time that it is followed. */
    *part_count = 0;
    for (size_t i = 0; i < spans->count; i++)
        links[i] = links[i] == i ? (*part_count)++ : links[links[i]];
    return OCRPREP_OK;
}
