#include "detect/blobs/blob.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

#define PIXEL_VARIANCE (1.0 / 12) /* of a position within one pixel */
#define READ_COUNT 256

typedef struct moments {
    double weight, x, y, xx, xy, yy;
} moments;

static void add_span(const score_plane *plane, span run, moments *sum)
{
    float weights[READ_COUNT];
    double weight = 0, x = 0, xx = 0, y = run.y + 0.5;
    for (int first = run.first; first <= run.last; first += READ_COUNT) {
        int count = MIN(READ_COUNT, run.last + 1 - first);
        score_plane_read(plane, first, run.y, count, weights);
        for (int i = 0; i < count; i++) {
            double at = first + i + 0.5;
            weight += weights[i];
            x += weights[i] * at;
            xx += weights[i] * at * at;
        }
    }
    *sum = (moments){sum->weight + weight, sum->x + x,      sum->y + weight * y,
                     sum->xx + xx,         sum->xy + x * y, sum->yy + weight * y * y};
}

static ocrprep_point mean_heading(const ocrprep_maps *maps, const text_blob *blob)
{
    if (!maps->direction)
        return (ocrprep_point){0, 0};
    int64_t x = 0, y = 0;
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        const int8_t *row = maps->direction + 2 * (size_t)(run->y / DIRECTION_SHRINK) * maps->direction_width;
        for (int column = run->first; column <= run->last; column++) {
            x += row[column / DIRECTION_SHRINK * 2];
            y += row[column / DIRECTION_SHRINK * 2 + 1];
        }
    }
    float sureness = hypotf(x, y) / (blob->area * DIRECTION_STEPS);
    float angle = atan2f(y, x) / (maps->direction_doubled ? 2 : 1);
    return (ocrprep_point){sureness * cosf(angle), sureness * sinf(angle)};
}

void blob_measure(const ocrprep_maps *maps, text_blob *blob)
{
    moments sum = {0};
    double area = 0, area_x = 0, area_y = 0;
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        add_span(&maps->text, *run, &sum);
        double count = run->last - run->first + 1;
        area += count;
        area_x += count * (run->first + run->last + 1) / 2;
        area_y += count * (run->y + 0.5);
    }
    blob->area = area;
    blob->score = sum.weight / area;
    blob->centre = (ocrprep_point){area_x / area, area_y / area};
    blob->heading = mean_heading(maps, blob);

    /* The axes of the covariance, with each pixel weighted by its probability. */
    double weight = fmax(sum.weight, 1e-9), x = sum.x / weight, y = sum.y / weight;
    double xx = sum.xx / weight - x * x + PIXEL_VARIANCE, yy = sum.yy / weight - y * y + PIXEL_VARIANCE;
    double xy = sum.xy / weight - x * y;
    double mean = (xx + yy) / 2, spread = hypot((xx - yy) / 2, xy), angle = atan2(2 * xy, xx - yy) / 2;
    blob->along = (ocrprep_point){cos(angle), sin(angle)};
    blob->stretch = sqrt((mean + spread) / fmax(mean - spread, PIXEL_VARIANCE));
}

oriented_box blob_box(const text_blob *blob, ocrprep_point axis)
{
    oriented_box frame = {blob->centre, axis};
    float low = INFINITY, high = -INFINITY;
    double squares = 0;
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        ocrprep_point first = box_from_page(&frame, (ocrprep_point){run->first + 0.5f, run->y + 0.5f});
        ocrprep_point last = box_from_page(&frame, (ocrprep_point){run->last + 0.5f, run->y + 0.5f});
        low = fminf(low, fminf(first.x, last.x));
        high = fmaxf(high, fmaxf(first.x, last.x));
        double count = run->last - run->first + 1, middle = (first.y + last.y) / 2;
        squares += count * (middle * middle + axis.y * axis.y * (count * count - 1) * PIXEL_VARIANCE);
    }
    float height = fmax(blob->area / (high - low + 1), sqrt(squares / blob->area / PIXEL_VARIANCE));
    return box_with_extent(&frame, (bounds){low - 0.5f, -height / 2, high + 0.5f, height / 2});
}

float blob_growth(const text_blob *blob, float length, double expand)
{
    /* The mean thickness sets the growth. A bounding box would count every wobble 2.5 times. */
    float thickness = blob->area / length;
    return blob->area * expand / (2 * (length + thickness));
}

void blob_list_free(blob_list *blobs)
{
    for (size_t i = 0; i < blobs->count; i++)
        spans_free(&blobs->items[i].pixels);
    free(blobs->items);
    *blobs = (blob_list){0};
}
