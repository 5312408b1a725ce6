#include "crop/band.h"

#include "core/error.h"
#include "core/memory.h"
#include "geometry/measure.h"

#include <stdlib.h>

#define LEAST_STEP 1e-3 /* pixels along the centre line; a rung nearer than this to the last is passed over */

enum { TOP_X, TOP_Y, BOTTOM_X, BOTTOM_Y, ENDS };

typedef struct rung {
    double at; /* along the centre line */
    double ends[ENDS], slopes[ENDS];
} rung;

static ocrprep_point rung_middle(const polygon *band, size_t index)
{
    ocrprep_point top = band->items[index], bottom = band->items[band->count - 1 - index];
    return (ocrprep_point){(top.x + bottom.x) / 2, (top.y + bottom.y) / 2};
}

static double rung_length(const polygon *band, size_t index)
{
    return point_distance(band->items[index], band->items[band->count - 1 - index]);
}

void band_measure(const polygon *band, double *length, double *height)
{
    double area = 0;
    *length = 0;
    for (size_t i = 1; i < band->count / 2; i++) {
        double step = point_distance(rung_middle(band, i - 1), rung_middle(band, i));
        *length += step;
        area += step * (rung_length(band, i - 1) + rung_length(band, i)) / 2;
    }
    *height = *length > 0 ? area / *length : 0;
}

ocrprep_point band_point(const polygon *band, ocrprep_point at)
{
    double left, height, step;
    band_measure(band, &left, &height);
    left *= polygon_signed_area(band->items, band->count) < 0 ? 1 - at.x : at.x;
    size_t i = 0, last = band->count - 1;
    while ((step = point_distance(rung_middle(band, i), rung_middle(band, i + 1))) < left && i + 2 < band->count / 2) {
        left -= step;
        i++;
    }
    float share = step > 0 ? (float)(left / step) : 0;
    return point_between(point_between(band->items[i], band->items[i + 1], share),
                         point_between(band->items[last - i], band->items[last - i - 1], share), at.y);
}

/* Returns how many there are. A band that runs the wrong way round is read backwards, or it would be mirrored. */
static size_t list_rungs(const polygon *band, ocrprep_point origin, rung *rungs)
{
    bool backwards = polygon_signed_area(band->items, band->count) < 0;
    size_t half = band->count / 2, count = 0, last = 0;
    for (size_t i = 0; i < half; i++) {
        size_t index = backwards ? half - 1 - i : i;
        double step = i > 0 ? point_distance(rung_middle(band, last), rung_middle(band, index)) : 0;
        if (i > 0 && step < LEAST_STEP)
            continue;
        ocrprep_point top = band->items[index], bottom = band->items[band->count - 1 - index];
        rungs[count] = (rung){i > 0 ? rungs[count - 1].at + step : 0,
                              {top.x - origin.x, top.y - origin.y, bottom.x - origin.x, bottom.y - origin.y}};
        count++;
        last = index;
    }
    return count;
}

static double chord_slope(const rung *from, int end)
{
    return (from[1].ends[end] - from->ends[end]) / (from[1].at - from->at);
}

/* Each slope is that of the parabola through the rung and its neighbours, so that an arc has no kinks. */
static void set_slopes(rung *rungs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int end = 0; end < ENDS; end++) {
            if (count == 2) {
                rungs[i].slopes[end] = chord_slope(rungs, end);
                continue;
            }
            const rung *three = &rungs[CLAMP(i, 1, count - 2) - 1];
            double first = chord_slope(three, end);
            double bend = (chord_slope(three + 1, end) - first) / (three[2].at - three[0].at);
            rungs[i].slopes[end] = first + bend * (2 * rungs[i].at - three[0].at - three[1].at);
        }
}

/* Hermite's cubic, from this rung to the next. */
static double interpolate(const rung *from, int end, double at)
{
    double step = from[1].at - from->at, t = (at - from->at) / step, chord = chord_slope(from, end);
    double swerve = (1 - t) * (from->slopes[end] - chord) - t * (from[1].slopes[end] - chord);
    return from->ends[end] + step * t * (chord + (1 - t) * swerve);
}

/* `room` holds ENDS + 2 rows of the crop's width. */
static void sample_band(ocrprep_view source, const rung *rungs, size_t count, const warp_options *sampling, float *room,
                        ocrprep_image *crop)
{
    size_t width = crop->width;
    const rung *from = rungs;
    for (size_t column = 0; column < width; column++) {
        double at = rungs[count - 1].at * (column + 0.5) / width;
        while (from[1].at < at)
            from++;
        for (int end = 0; end < ENDS; end++)
            room[end * width + column] = interpolate(from, end, at);
    }
    float *x = room + ENDS * width, *y = x + width;
    for (int row = 0; row < crop->height; row++) {
        float down = (row + 0.5F) / crop->height;
        for (size_t i = 0; i < width; i++) {
            x[i] = room[TOP_X * width + i] * (1 - down) + room[BOTTOM_X * width + i] * down;
            y[i] = room[TOP_Y * width + i] * (1 - down) + room[BOTTOM_Y * width + i] * down;
        }
        warp_points(raster_of_view(source), x, y, crop->width, sampling, image_row(crop, row));
    }
}

ocrprep_status band_cut(ocrprep_view source, ocrprep_point origin, const polygon *band, const warp_options *sampling,
                        ocrprep_image *crop, ocrprep_error *error)
{
    rung *rungs = alloc_array(band->count / 2, sizeof *rungs);
    float *room = alloc_array(crop->width, (ENDS + 2) * sizeof *room);
    ocrprep_status status = rungs && room ? OCRPREP_OK : FAIL_MEMORY(error);
    size_t count = status == OCRPREP_OK ? list_rungs(band, origin, rungs) : 0;
    if (count >= 2) {
        set_slopes(rungs, count);
        sample_band(source, rungs, count, sampling, room, crop);
    } else if (status == OCRPREP_OK) {
        status = FAIL(error, OCRPREP_BAD_DATA, "its curved polygon has no length");
    }
    free(room);
    free(rungs);
    return status;
}
