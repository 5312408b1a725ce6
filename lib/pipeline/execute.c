#include "pipeline/execute.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

/* Of the tallest intermediate. Few enough to stay in the cache, enough that the rows shared by two strips are few. */
#define STRIP_ROWS 32
/* Below this many output values, waking a thread costs more than it saves. */
#define LEAST_SHARED_VALUES 100000

/* Operations that follow each other, all on images. Stage 0 is the input, and stage i what operation i - 1 gives. */
typedef struct chain {
    const plan_shape *input_shape;
    const operation *operations;
    size_t count;
    rows input, output;
    resize_plan **resizes; /* by operation */
    int strip_rows, bands;
} chain;

/* The rows of one stage that were made last. */
typedef struct window {
    uint8_t *memory;
    size_t capacity;
    row_range held;
} window;

/* One thread's work on a chain. */
typedef struct band {
    const chain *links;
    window *windows; /* by stage */
} band;

static const plan_shape *stage_shape(const chain *links, size_t stage)
{
    return stage == 0 ? links->input_shape : &links->operations[stage - 1].result;
}

static ocrprep_status produce(band *self, size_t stage, row_range range, rows target, ocrprep_error *error);

/* Finds rows of a stage, making them if they are neither the input's nor at hand. */
static ocrprep_status fetch(band *self, size_t stage, row_range range, rows *found, ocrprep_error *error)
{
    const plan_shape *shape = stage_shape(self->links, stage);
    if (stage == 0) {
        *found = rows_at(self->links->input, shape, 0, range.top);
        return OCRPREP_OK;
    }
    const operation *maker = &self->links->operations[stage - 1];
    if (maker->kind == OP_BATCH)
        return fetch(self, stage - 1, range, found, error);
    if (maker->kind == OP_CROP) {
        range.top += (int)maker->frame.top.value;
        TRY(fetch(self, stage - 1, range, found, error));
        *found = rows_at(*found, shape, (int)maker->frame.left.value, 0);
        return OCRPREP_OK;
    }
    window *own = &self->windows[stage];
    if (range.top < own->held.top || range.top + range.count > own->held.top + own->held.count) {
        if (!array_reserve(&own->memory, &own->capacity, rows_size(shape, range.count), 1))
            return FAIL_MEMORY(error);
        own->held = range;
        TRY(produce(self, stage, range, rows_packed(own->memory, shape, range.count), error));
    }
    *found = rows_at(rows_packed(own->memory, shape, own->held.count), shape, 0, range.top - own->held.top);
    return OCRPREP_OK;
}

/* The stage before writes straight into the middle. */
static ocrprep_status produce_padded(band *self, size_t stage, row_range range, rows target, ocrprep_error *error)
{
    const operation *pad = &self->links->operations[stage - 1];
    const plan_shape *inner = stage_shape(self->links, stage - 1), *outer = &pad->result;
    int left = (int)pad->frame.left.value, right = left + shape_width(inner), top = (int)pad->frame.top.value;
    int above = CLAMP(top - range.top, 0, range.count);
    int below = CLAMP(top + shape_height(inner) - range.top, 0, range.count);

    rows_fill(target, outer, shape_width(outer), above, pad->frame.fill);
    rows_fill(rows_at(target, outer, 0, below), outer, shape_width(outer), range.count - below, pad->frame.fill);
    if (above == below)
        return OCRPREP_OK;
    rows_fill(rows_at(target, outer, 0, above), outer, left, below - above, pad->frame.fill);
    rows_fill(rows_at(target, outer, right, above), outer, shape_width(outer) - right, below - above, pad->frame.fill);
    row_range inside = {range.top + above - top, below - above};
    return produce(self, stage - 1, inside, rows_at(target, outer, left, above), error);
}

static row_range rows_needed(const chain *links, size_t index, row_range range)
{
    if (links->operations[index].kind == OP_RESIZE)
        return resize_source_rows(links->resizes[index], range);
    if (links->operations[index].kind == OP_WARP)
        return (row_range){0, shape_height(stage_shape(links, index))};
    if (links->operations[index].kind == OP_DILATE && range.top > 0)
        return (row_range){range.top - 1, range.count + 1};
    return range;
}

/* Writes rows of a stage to `target`. */
static ocrprep_status produce(band *self, size_t stage, row_range range, rows target, ocrprep_error *error)
{
    const plan_shape *shape = stage_shape(self->links, stage);
    const operation *maker = stage > 0 ? &self->links->operations[stage - 1] : NULL;
    rows source;
    if (!maker || maker->kind == OP_CROP) {
        TRY(fetch(self, stage, range, &source, error));
        rows_copy(source, target, shape, range.count);
        return OCRPREP_OK;
    }
    if (maker->kind == OP_BATCH)
        return produce(self, stage - 1, range, target, error);
    if (maker->kind == OP_PAD)
        return produce_padded(self, stage, range, target, error);

    const plan_shape *before = stage_shape(self->links, stage - 1);
    row_range needed = rows_needed(self->links, stage - 1, range);
    TRY(fetch(self, stage - 1, needed, &source, error));
    raster from = rows_raster(source, before, needed.count), to = rows_raster(target, shape, range.count);
    if (maker->kind == OP_RESIZE)
        return resize_rows(self->links->resizes[stage - 1], from, needed.top, to, range.top, error);
    if (maker->kind == OP_WARP)
        warp(from, &maker->warp.to_source, &maker->warp.options, to, range.top);
    else if (maker->kind == OP_DILATE)
        rows_dilate(from, to);
    else
        rows_convert(maker, before, source, target, range);
    return OCRPREP_OK;
}

static ocrprep_status run_band(void *context, size_t index, ocrprep_error *error)
{
    const chain *links = context;
    const plan_shape *shape = stage_shape(links, links->count);
    band self = {links, alloc_zeroed(links->count + 1, sizeof(window))};
    if (!self.windows)
        return FAIL_MEMORY(error);
    size_t height = shape_height(shape);
    int end = height * (index + 1) / links->bands;
    ocrprep_status status = OCRPREP_OK;
    for (int top = height * index / links->bands; top < end && status == OCRPREP_OK; top += links->strip_rows) {
        row_range strip = {top, MIN(links->strip_rows, end - top)};
        status = produce(&self, links->count, strip, rows_at(links->output, shape, 0, top), error);
    }
    for (size_t stage = 0; stage <= links->count; stage++)
        free(self.windows[stage].memory);
    free(self.windows);
    return status;
}

static ocrprep_status plan_resizes(chain *links, ocrprep_error *error)
{
    for (size_t i = 0; i < links->count; i++) {
        const operation *next = &links->operations[i];
        const plan_shape *from = stage_shape(links, i), *to = &next->result;
        if (next->kind != OP_RESIZE)
            continue;
        resize_spec spec = {shape_width(from),
                            shape_height(from),
                            shape_width(to),
                            shape_height(to),
                            to->channels,
                            to->type,
                            next->resize.filter,
                            next->resize.factor_x.value,
                            next->resize.factor_y.value};
        TRY(resize_plan_new(&spec, &links->resizes[i], error));
    }
    return OCRPREP_OK;
}

static ocrprep_status new_result(const plan_shape *shape, ocrprep_tensor **result, ocrprep_error *error)
{
    quantity sides[4];
    int64_t lengths[4];
    int rank = plan_shape_sides(shape, sides);
    for (int axis = 0; axis < rank; axis++)
        lengths[axis] = (int64_t)sides[axis].value;
    return tensor_new_unset(shape->type, rank, lengths, result, error);
}

/* Output rows a strip, so that no stage that has to be made holds much more than STRIP_ROWS. */
static int strip_rows(const chain *links)
{
    double output_rows = 1; /* to one row of the stage */
    double fewest = 1;
    for (size_t stage = links->count; stage > 0; stage--) {
        const operation *maker = &links->operations[stage - 1];
        if (maker->kind != OP_CROP)
            fewest = fmin(fewest, output_rows);
        if (maker->kind == OP_RESIZE)
            output_rows *= maker->result.size.height.value / stage_shape(links, stage - 1)->size.height.value;
    }
    return (int)ceil(STRIP_ROWS * fewest);
}

static ocrprep_status run_chain(chain links, bool tiled, thread_pool *pool, ocrprep_tensor **result,
                                ocrprep_error *error)
{
    const plan_shape *shape = stage_shape(&links, links.count);
    TRY(new_result(shape, result, error));
    links.output = rows_packed((*result)->data, shape, shape_height(shape));
    links.strip_rows = tiled ? strip_rows(&links) : shape_height(shape);
    links.bands = pool && (*result)->count >= LEAST_SHARED_VALUES ? thread_pool_size(pool) : 1;
    links.resizes = alloc_zeroed(links.count, sizeof(resize_plan *));

    ocrprep_status status = links.resizes ? plan_resizes(&links, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = parallel_for(pool, links.bands, run_band, &links, error);
    for (size_t i = 0; links.resizes && i < links.count; i++)
        resize_plan_free(links.resizes[i]);
    free(links.resizes);
    return status;
}

/* Runs the first `joined` operations as one chain, and the rest singly. */
static ocrprep_status run_plan(const plan *work, size_t joined, bool tiled, rows input, thread_pool *pool,
                               ocrprep_tensor **output, ocrprep_error *error)
{
    ocrprep_status status =
        run_chain((chain){&work->input, work->operations.items, joined, input}, tiled, pool, output, error);
    for (size_t i = joined; i < work->operations.count && status == OCRPREP_OK; i++) {
        const operation *next = &work->operations.items[i];
        const plan_shape *shape = plan_shape_before(work, i);
        ocrprep_tensor *before = *output;
        if (next->kind == OP_ARG_EXTREME)
            status = arg_extreme(before, next->extreme.rule, output, error);
        else
            status = run_chain((chain){shape, next, 1, rows_packed(before->data, shape, shape_height(shape))}, false,
                               NULL, output, error);
        ocrprep_tensor_free(before);
    }
    if (status != OCRPREP_OK) {
        ocrprep_tensor_free(*output);
        *output = NULL;
    }
    return status;
}

ocrprep_status plan_run_tiled(const plan *work, rows input, thread_pool *pool, ocrprep_tensor **output,
                              ocrprep_error *error)
{
    size_t joined = 0;
    while (joined < work->operations.count && work->operations.items[joined].kind != OP_ARG_EXTREME)
        joined++;
    return run_plan(work, joined, true, input, pool, output, error);
}

ocrprep_status plan_run_stepwise(const plan *work, rows input, ocrprep_tensor **output, ocrprep_error *error)
{
    return run_plan(work, 0, false, input, NULL, output, error);
}
