#include "detect/blobs/find.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/blobs/band.h"
#include "geometry/components.h"

#define READ_COUNT 256

/* Lines that have run together are parted by raising the threshold within their blob, step by step. */
#define TANGLED 1.35      /* a blob whose height is this many mean thicknesses is not one straight line */
#define HIGHEST_CUT 0.9   /* the highest threshold that is tried */
#define WORTH_CUTTING 0.7 /* the least score; cutting texture would only make it look like text */
#define RIM_SHARE 0.25f   /* the share of a threshold's rise by which the mean score inside it rises */
#define ONE_LINE 0.93f    /* the share of a cut blob's area that its largest part has if it was one line */
#define RAGGED_RIDGE 1.5f /* like TANGLED, at the highest cut */
#define TWO_RIDGES 1.5f   /* the length of the ridges at that cut, over the blob's */

/* In mean thicknesses. */
#define WIDEST_BRIDGE 4
#define LEAST_BRIDGED 10 /* a length; in a few large characters, every stroke would pass for a bridge */

/* In map pixels. */
#define THIN 4
#define THICK 12
#define CRUMB 12 /* an area */

typedef struct blob_search {
    const ocrprep_maps *maps;
    double threshold, expand;
    blob_list *blobs;
} blob_search;

static ocrprep_status keep_above(const score_plane *plane, const span_list *pixels, double threshold, span_list *kept,
                                 ocrprep_error *error)
{
    float values[READ_COUNT];
    for (const span *run = pixels->items; run < pixels->items + pixels->count; run++) {
        for (int first = run->first; first <= run->last; first += READ_COUNT) {
            int count = MIN(READ_COUNT, run->last + 1 - first);
            score_plane_read(plane, first, run->y, count, values);
            for (int i = 0; i < count; i++) {
                int from = i;
                while (i < count && values[i] > threshold)
                    i++;
                if (i > from)
                    TRY(spans_add(kept, (span){run->y, first + from, first + i - 1}, error));
            }
        }
    }
    return OCRPREP_OK;
}

static bool is_above(const score_plane *plane, int x, int y, double level)
{
    float value = 0;
    if (x >= 0 && y >= 0 && x < plane->width && y < plane->height)
        score_plane_read(plane, x, y, 1, &value);
    return value > level;
}

/* The blob's pixels, less those from which it goes on neither forwards nor backwards: the bridges that an ascender
 * and a tail make between two lines. */
static ocrprep_status without_bridges(const blob_search *job, const text_blob *blob, float length, double level,
                                      span_list *kept, ocrprep_error *error)
{
    float reach = fminf(WIDEST_BRIDGE * blob->area / length, length / 8);
    int dx = (int)lroundf(reach * blob->along.x), dy = (int)lroundf(reach * blob->along.y);
    const score_plane *plane = &job->maps->text;
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        for (int x = run->first; x <= run->last; x++) {
            int from = x;
            while (x <= run->last &&
                   (is_above(plane, x + dx, run->y + dy, level) || is_above(plane, x - dx, run->y - dy, level)))
                x++;
            if (x > from)
                TRY(spans_add(kept, (span){run->y, from, x - 1}, error));
        }
    }
    return OCRPREP_OK;
}

/* The connected parts of those pixels that are above `level`, not yet measured. */
static ocrprep_status split(const blob_search *job, const span_list *pixels, double level, blob_list *parts,
                            ocrprep_error *error)
{
    span_list kept = {0};
    size_t *numbers = NULL, count = 0;
    ocrprep_status status = keep_above(&job->maps->text, pixels, level, &kept, error);
    if (status == OCRPREP_OK)
        status = spans_number_parts(&kept, &numbers, &count, error);
    for (size_t i = 0; i < kept.count && status == OCRPREP_OK; i++) {
        if (numbers[i] == parts->count && !LIST_ADD(parts))
            status = FAIL_MEMORY(error);
        else
            status = spans_add(&parts->items[numbers[i]].pixels, kept.items[i], error);
    }
    free(numbers);
    spans_free(&kept);
    return status;
}

static ocrprep_status is_tangled(const blob_search *job, const text_blob *blob, bool *tangled, ocrprep_error *error)
{
    oriented_box box = blob_box(blob, blob->along);
    *tangled = box.height > TANGLED * blob->area / box.length && box.height > THIN;
    if (!*tangled)
        return OCRPREP_OK;
    polygon band = {0};
    ocrprep_status status = blob_band(blob, &box, job->expand, &band, error);
    *tangled = band.count == 0;
    polygon_free(&band);
    return status;
}

/* A block of tight lines can look like one thick line, whose ridges show only at the highest cut. */
static ocrprep_status hides_lines(const blob_search *job, const text_blob *blob, bool *hides, ocrprep_error *error)
{
    if (blob->area < THICK * THICK * blob->stretch)
        return OCRPREP_OK;
    blob_list ridges = {0};
    ocrprep_status status = split(job, &blob->pixels, HIGHEST_CUT, &ridges, error);
    float length = 0;
    for (size_t i = 0; i < ridges.count && status == OCRPREP_OK; i++) {
        blob_measure(job->maps, &ridges.items[i]);
        oriented_box box = blob_box(&ridges.items[i], blob->along);
        length += box.length > 3 * box.height ? box.length : 0;
        *hides |=
            ridges.items[i].area > blob->area / 4 && box.height > RAGGED_RIDGE * ridges.items[i].area / box.length;
    }
    *hides |= length > TWO_RIDGES * blob_box(blob, blob->along).length;
    blob_list_free(&ridges);
    return status;
}

static ocrprep_status add_parts(const blob_search *job, const span_list *pixels, double level, ocrprep_error *error);

static ocrprep_status cut_deeper(const blob_search *job, const text_blob *blob, double level, ocrprep_error *error)
{
    float length = blob_box(blob, blob->along).length;
    if (length * length < LEAST_BRIDGED * blob->area)
        return add_parts(job, &blob->pixels, level, error);
    span_list kept = {0};
    ocrprep_status status = without_bridges(job, blob, length, level, &kept, error);
    if (status == OCRPREP_OK)
        status = add_parts(job, &kept, level, error);
    spans_free(&kept);
    return status;
}

/* Whether the blobs from `first` on are more than one and its crumbs. */
static bool holds_several(const blob_list *blobs, size_t first)
{
    float largest = 0, total = 0;
    for (size_t i = first; i < blobs->count; i++) {
        largest = fmaxf(largest, blobs->items[i].area);
        total += blobs->items[i].area;
    }
    return largest < ONE_LINE * total;
}

static ocrprep_status add_part(const blob_search *job, text_blob *part, double level, ocrprep_error *error)
{
    blob_measure(job->maps, part);
    bool tangled = false;
    double higher = level + (1 - level) / 4;
    if (higher < HIGHEST_CUT && part->score > fmax(higher, WORTH_CUTTING)) {
        TRY(is_tangled(job, part, &tangled, error));
        if (!tangled)
            TRY(hides_lines(job, part, &tangled, error));
    }
    if (tangled) {
        size_t before = job->blobs->count;
        TRY(cut_deeper(job, part, higher, error));
        if (holds_several(job->blobs, before))
            return OCRPREP_OK;
        /* It was one ragged line after all. */
        while (job->blobs->count > before)
            spans_free(&job->blobs->items[--job->blobs->count].pixels);
    }
    if (level > job->threshold) {
        if (part->area < CRUMB)
            return OCRPREP_OK;
        /* It has lost its weak rim, which must not pass for confidence. */
        part->score -= RIM_SHARE * (level - job->threshold);
    }
    text_blob *added = LIST_ADD(job->blobs);
    if (!added)
        return FAIL_MEMORY(error);
    *added = *part;
    part->pixels = (span_list){0};
    return OCRPREP_OK;
}

static ocrprep_status add_parts(const blob_search *job, const span_list *pixels, double level, ocrprep_error *error)
{
    blob_list parts = {0};
    ocrprep_status status = split(job, pixels, level, &parts, error);
    for (size_t i = 0; i < parts.count && status == OCRPREP_OK; i++)
        status = add_part(job, &parts.items[i], level, error);
    blob_list_free(&parts);
    return status;
}

ocrprep_status blobs_find(const ocrprep_maps *maps, const span_list *pixels, double threshold, double expand,
                          blob_list *blobs, ocrprep_error *error)
{
    return add_parts(&(blob_search){maps, threshold, expand, blobs}, pixels, threshold, error);
}
