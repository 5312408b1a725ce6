#include "image/resize.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "image/resize_axis.h"
#include "image/resize_float.h"
#include "kernels/image.h"

/* So that a row's bytes can be counted in an int. */
enum { MAX_SIDE = 1 << 26 };

struct resize_plan {
    resize_spec spec;
    resize_axis across, down;
    row_filter along_rows; /* unused where floats are blended */
    const image_kernels *kernels;
};

int resize_side(int side, double factor)
{
    const double scaled = rint(side * factor);
    return scaled > 0 ? (int)MIN(scaled, INT_MAX) : 0;
}

static bool keeps_size(const resize_spec *spec)
{
    return spec->width == spec->source_width && spec->height == spec->source_height;
}

/* The factors are set. */
static bool halves(const resize_spec *spec)
{
    return (spec->filter == FILTER_LINEAR || spec->filter == FILTER_AREA) && spec->type == OCRPREP_UINT8 &&
           spec->factor_x == 0.5 && spec->source_width == 2 * spec->width && spec->factor_y == 0.5 &&
           spec->source_height == 2 * spec->height;
}

static axis_rule rule_of(const resize_spec *spec)
{
    if (spec->filter == FILTER_NEAREST || keeps_size(spec))
        return AXIS_NEAREST;
    if (spec->filter == FILTER_AREA)
        return spec->factor_x > 1 || spec->factor_y > 1 ? AXIS_AREA_GROWING : AXIS_AREA;
    if (spec->filter == FILTER_ANTIALIAS)
        return AXIS_TRIANGLE;
    return spec->filter == FILTER_CUBIC ? AXIS_CUBIC : AXIS_LINEAR;
}

static bool fill_plan(resize_plan *plan)
{
    resize_spec *spec = &plan->spec;
    if (!(spec->factor_x > 0) || keeps_size(spec))
        spec->factor_x = (double)spec->width / spec->source_width;
    if (!(spec->factor_y > 0) || keeps_size(spec))
        spec->factor_y = (double)spec->height / spec->source_height;
    const axis_rule rule = rule_of(spec);
    if (!resize_axis_init(&plan->across, rule, spec->source_width, spec->width, spec->factor_x) ||
        !resize_axis_init(&plan->down, rule, spec->source_height, spec->height, spec->factor_y))
        return false;
    if (keeps_size(spec) || halves(spec) || (spec->type == OCRPREP_FLOAT32 && rule != AXIS_NEAREST))
        return true;
    return resize_axis_row_filter(&plan->across, spec->channels * ocrprep_type_size(spec->type), &plan->along_rows);
}

ocrprep_status resize_plan_new(const resize_spec *spec, resize_plan **plan, ocrprep_error *error)
{
    *plan = NULL;
    const int least = MIN(MIN(spec->width, spec->height), MIN(spec->source_width, spec->source_height));
    const int most = MAX(MAX(spec->width, spec->height), MAX(spec->source_width, spec->source_height));
    if (least < 1 || most > MAX_SIDE)
        return FAIL(error, least < 1 ? OCRPREP_BAD_ARGUMENT : OCRPREP_TOO_LARGE,
                    "cannot resize %d x %d to %d x %d: sides are from 1 to %d", spec->source_width, spec->source_height,
                    spec->width, spec->height, MAX_SIDE);
    resize_plan *made = alloc_zeroed(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->spec = *spec;
    made->kernels = image_kernels_in_use();
    if (!fill_plan(made)) {
        resize_plan_free(made);
        return FAIL_MEMORY(error);
    }
    *plan = made;
    return OCRPREP_OK;
}

void resize_plan_free(resize_plan *plan)
{
    if (!plan)
        return;
    resize_axis_free(&plan->across);
    resize_axis_free(&plan->down);
    row_filter_free(&plan->along_rows);
    free(plan);
}

row_range resize_source_rows(const resize_plan *plan, row_range output)
{
    const int top = resize_axis_tap(&plan->down, output.top, 0);
    return (row_range){top, resize_axis_tap(&plan->down, output.top + output.count - 1, plan->down.taps - 1) + 1 - top};
}

/* One call's work. Source rows are filtered along their length into a ring, from which output rows are blended. */
typedef struct strip {
    const resize_plan *plan;
    raster source, target;
    int source_top, target_top;
    int16_t *ring;
    size_t ring_stride;
    int ring_rows;
    const int16_t **tap_rows;
    int16_t *tap_weights;
} strip;

static const void *source_row(const strip *work, int y)
{
    return raster_row(work->source, y - work->source_top);
}

static int16_t *ring_row(const strip *work, int source_y)
{
    return work->ring + source_y % work->ring_rows * work->ring_stride;
}

static void pick_rows(const strip *work)
{
    const resize_plan *plan = work->plan;
    const int32_t *first = plan->down.first + work->target_top;
    const size_t row_size = raster_pixel_size(work->target) * work->target.width;
    for (int y = 0; y < work->target.height; y++) {
        uint8_t *out = raster_row(work->target, y);
        if (keeps_size(&plan->spec))
            memcpy(out, source_row(work, first[y]), row_size);
        else if (y > 0 && first[y] == first[y - 1])
            memcpy(out, out - work->target.stride, row_size);
        else
            plan->kernels->pick_row(&plan->along_rows, source_row(work, first[y]), out);
    }
}

static void halve_rows(const strip *work)
{
    for (int y = 0; y < work->target.height; y++) {
        const int upper = 2 * (work->target_top + y);
        work->plan->kernels->halve_rows(source_row(work, upper), source_row(work, upper + 1), work->target.channels,
                                        work->target.width, raster_row(work->target, y));
    }
}

/* Pillow rounds between its two passes. docTR's boxes hang on single levels of the result, so we do too. */
static void round_to_levels(int16_t *sums, int count)
{
    const int level = 64; /* the sums have 6 fractional bits */
    for (int i = 0; i < count; i++)
        sums[i] = (sums[i] + level / 2) & -level;
}

/* Puts row y into the ring, and perhaps the next if it is not past `last`. Returns how many. Row `coming` will follow.
 */
static int filter_source_rows(const strip *work, int y, int last, int coming)
{
    const resize_plan *plan = work->plan;
    const int next = MIN(y + 1, last);
    const uint8_t *const rows[2] = {source_row(work, y), source_row(work, next)};
    int16_t *const sums[2] = {ring_row(work, y), ring_row(work, y + 1)};
    plan->kernels->filter_rows(&plan->along_rows, rows, sums, (coming - y) * work->source.stride);
    for (int i = 0; i < 2 && plan->across.rule == AXIS_TRIANGLE; i++)
        round_to_levels(sums[i], plan->spec.width * plan->spec.channels);
    return next - y + 1;
}

static void blend_output_row(const strip *work, int y)
{
    const resize_plan *plan = work->plan;
    const resize_axis *down = &plan->down;
    const int count = plan->spec.width * plan->spec.channels;
    void *out = raster_row(work->target, y - work->target_top);
    for (int t = 0; t < down->taps; t++)
        work->tap_rows[t] = ring_row(work, resize_axis_tap(down, y, t));
    resize_axis_fixed(down, y, work->tap_weights);
    blend_kernel *blend = axis_is_linear(down->rule) ? plan->kernels->blend_linear : plan->kernels->blend_taps;
    blend(work->tap_rows, work->tap_weights, down->taps, out, count);
}

static void blend_rows(const strip *work)
{
    const resize_axis *down = &work->plan->down;
    const int end = work->target_top + work->target.height, last = resize_axis_tap(down, end - 1, down->taps - 1);
    for (int y = work->target_top, unfiltered = 0; y < end; y++) {
        const int bottom = resize_axis_tap(down, y, down->taps - 1);
        const int next_top = resize_axis_tap(down, MIN(y + 1, end - 1), 0);
        for (unfiltered = MAX(unfiltered, resize_axis_tap(down, y, 0)); unfiltered <= bottom;) {
            const int after = unfiltered + 2;
            unfiltered += filter_source_rows(work, unfiltered, last, after > bottom ? MAX(after, next_top) : after);
        }
        blend_output_row(work, y);
    }
}

ocrprep_status resize_rows(const resize_plan *plan, raster source, int source_top, raster target, int target_top,
                           ocrprep_error *error)
{
    strip work = {plan, source, target, source_top, target_top};
    if (plan->down.rule == AXIS_NEAREST || target.height == 0) {
        pick_rows(&work);
        return OCRPREP_OK;
    }
    if (halves(&plan->spec)) {
        halve_rows(&work);
        return OCRPREP_OK;
    }
    if (plan->spec.type == OCRPREP_FLOAT32)
        return resize_float_rows(&plan->across, &plan->down, source, source_top, target, target_top)
                   ? OCRPREP_OK
                   : FAIL_MEMORY(error);
    const size_t samples = (size_t)plan->spec.width * plan->spec.channels;
    work.ring_stride = (samples / SUMS_SLACK + 2) * SUMS_SLACK;
    work.ring_rows = plan->down.taps + 1;
    work.ring = alloc_aligned(work.ring_rows, work.ring_stride * sizeof *work.ring);
    work.tap_rows = alloc_array(plan->down.taps, sizeof(const int16_t *));
    work.tap_weights = alloc_array(plan->down.taps, sizeof *work.tap_weights);
    const bool allocated = work.ring && work.tap_rows && work.tap_weights;
    if (allocated)
        blend_rows(&work);
    free(work.ring);
    free(work.tap_rows);
    free(work.tap_weights);
    return allocated ? OCRPREP_OK : FAIL_MEMORY(error);
}

enum { STRIP_ROWS = 128, LEAST_STRIP_ROWS = 8 };

typedef struct strips {
    const resize_plan *plan;
    raster source, target;
    int rows_each;
} strips;

static ocrprep_status resize_strip(void *context, size_t index, ocrprep_error *error)
{
    const strips *all = context;
    const int top = (int)index * all->rows_each, rows = MIN(all->rows_each, all->target.height - top);
    return resize_rows(all->plan, all->source, 0, raster_part(all->target, 0, top, all->target.width, rows), top,
                       error);
}

ocrprep_status resize_whole(const resize_spec *spec, raster source, raster target, thread_pool *pool,
                            ocrprep_error *error)
{
    resize_plan *plan;
    TRY(resize_plan_new(spec, &plan, error));
    /* The work follows the taller side. Neighbouring strips both filter the source rows that they share. */
    const int rows_each =
        (int)MAX((int64_t)STRIP_ROWS * target.height / MAX(source.height, target.height), LEAST_STRIP_ROWS);
    strips all = {plan, source, target, thread_pool_size(pool) > 1 ? rows_each : target.height};
    const ocrprep_status status =
        parallel_for(pool, (target.height - 1) / all.rows_each + 1, resize_strip, &all, error);
    resize_plan_free(plan);
    return status;
}

ocrprep_status resize(raster source, raster target, image_filter filter, ocrprep_error *error)
{
    const resize_spec spec = {source.width,    source.height, target.width, target.height,
                              source.channels, source.type,   filter};
    return resize_whole(&spec, source, target, NULL, error);
}

ocrprep_status image_resize(ocrprep_view source, int width, int height, image_filter filter, ocrprep_image **image,
                            ocrprep_error *error)
{
    TRY(ocrprep_image_new(width, height, source.channels, image, error));
    const ocrprep_status status = resize(raster_of_view(source), raster_of_image(*image), filter, error);
    if (status != OCRPREP_OK) {
        ocrprep_image_free(*image);
        *image = NULL;
    }
    return status;
}
