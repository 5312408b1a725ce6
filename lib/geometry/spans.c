#include "geometry/spans.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

ocrprep_status spans_add(span_list *spans, span added, ocrprep_error *error)
{
    if (spans->count > 0) {
        span *last = &spans->items[spans->count - 1];
        if (last->y == added.y && added.first - 1 <= last->last) {
            last->last = MAX(last->last, added.last);
            return OCRPREP_OK;
        }
    }
    if (spans->count == spans->capacity &&
        !array_reserve(&spans->items, &spans->capacity, spans->count + 1, sizeof added))
        return FAIL_MEMORY(error);
    spans->items[spans->count++] = added;
    return OCRPREP_OK;
}

static int skip_zeros(const uint8_t *row, int x, int width)
{
    uint64_t words[4];
    for (; width - x >= (int)sizeof words; x += sizeof words) {
        memcpy(words, row + x, sizeof words);
        if (words[0] | words[1] | words[2] | words[3])
            break;
    }
    for (; width - x >= (int)sizeof *words; x += sizeof *words) {
        memcpy(words, row + x, sizeof *words);
        if (words[0])
            break;
    }
    while (x < width && !row[x])
        x++;
    return x;
}

ocrprep_status spans_add_row(span_list *spans, int y, const uint8_t *row, int width, ocrprep_error *error)
{
    for (int x = skip_zeros(row, 0, width); x < width;) {
        const uint8_t *zero = memchr(row + x, 0, width - x);
        int end = zero ? (int)(zero - row) : width;
        TRY(spans_add(spans, (span){y, x, end - 1}, error));
        x = skip_zeros(row, end, width);
    }
    return OCRPREP_OK;
}

/* Frees `spans` and moves `made` there if `status` is good; else frees `made`. */
static ocrprep_status replace(span_list *spans, span_list *made, ocrprep_status status)
{
    spans_free(status == OCRPREP_OK ? spans : made);
    if (status == OCRPREP_OK)
        *spans = *made;
    return status;
}

/* Joins the set with a copy of itself, moved by (step, 0), (0, step) and (step, step). */
static ocrprep_status smear(span_list *spans, int step, int width, int height, ocrprep_error *error)
{
    span_list joined = {0};
    ocrprep_status status = OCRPREP_OK;
    const span *items = spans->items;
    for (size_t still = 0, moved = 0; status == OCRPREP_OK && (still < spans->count || moved < spans->count);) {
        bool take_moved = still == spans->count;
        if (!take_moved && moved < spans->count) {
            int y = items[moved].y + step;
            take_moved = y < items[still].y || (y == items[still].y && items[moved].first < items[still].first);
        }
        span next = items[take_moved ? moved++ : still++];
        next.y += take_moved ? step : 0;
        next.first = CLAMP(next.first + step, 0, next.first);
        next.last = CLAMP(next.last + step, next.last, width - 1);
        if (next.y >= 0 && next.y < height)
            status = spans_add(&joined, next, error);
    }
    return replace(spans, &joined, status);
}

ocrprep_status spans_dilate(span_list *spans, int back, int forward, int width, int height, ocrprep_error *error)
{
    for (int i = 0; i < back + forward; i++)
        TRY(smear(spans, i < back ? -1 : 1, width, height, error));
    return OCRPREP_OK;
}

static ocrprep_status add_gaps(const span_list *spans, int width, int height, span_list *gaps, ocrprep_error *error)
{
    size_t i = 0;
    for (int y = 0; y < height; y++) {
        int x = 0;
        for (; i < spans->count && spans->items[i].y == y; i++) {
            if (spans->items[i].first > x)
                TRY(spans_add(gaps, (span){y, x, spans->items[i].first - 1}, error));
            x = spans->items[i].last + 1;
        }
        if (x < width)
            TRY(spans_add(gaps, (span){y, x, width - 1}, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status invert(span_list *spans, int width, int height, ocrprep_error *error)
{
    span_list gaps = {0};
    return replace(spans, &gaps, add_gaps(spans, width, height, &gaps, error));
}

ocrprep_status spans_open(span_list *spans, int width, int height, ocrprep_error *error)
{
    TRY(invert(spans, width, height, error)); /* to erode a set is to dilate the rest */
    TRY(spans_dilate(spans, 1, 1, width, height, error));
    TRY(invert(spans, width, height, error));
    return spans_dilate(spans, 1, 1, width, height, error);
}

void spans_free(span_list *spans)
{
    free(spans->items);
    *spans = (span_list){0};
}
