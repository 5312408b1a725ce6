#include "pipeline/run.h"

#include <stdlib.h>

#include "pipeline/fuse.h"

ocrprep_status plan_begin_on_view(plan *work, const ocrprep_pipeline *pipeline, ocrprep_view view, channel_order order,
                                  ocrprep_error *error)
{
    plan_begin(work, view.width, view.height, view.channels, OCRPREP_UINT8);
    TRY(view_check(view, error));
    if (view.channels == 2)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "an image of 2 channels is neither grey nor colour");
    if (pipeline->input_type != OCRPREP_UINT8)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s takes %s tensors, not 8-bit images", pipeline->path,
                    ocrprep_type_name(pipeline->input_type));
    if (pipeline->input->channels == 1)
        return view.channels == 1 ? OCRPREP_OK : plan_grey(work, order, error);

    int from[4] = {0, 0, 0, view.channels == 4 ? 3 : -1};
    for (int c = 0; c < 3 && view.channels > 1; c++)
        from[c] = order == pipeline->input->order ? c : 2 - c;
    return plan_reorder(work, from, pipeline->input->channels, error);
}

ocrprep_status plan_add_steps(plan *work, const ocrprep_pipeline *pipeline, size_t first, size_t end, bool fuse,
                              ocrprep_error *error)
{
    step_list steps;
    TRY(pipeline_copy_steps(pipeline, first, end, fuse, NULL, &steps, error));
    ocrprep_status status = pipeline_lower(pipeline, &steps, work, error);
    free(steps.items);
    return status;
}

ocrprep_status plan_end_as_picture(plan *work, const ocrprep_pipeline *pipeline, ocrprep_error *error)
{
    plan_shape result = plan_result(work);
    if (result.type != OCRPREP_UINT8 || result.planar || result.batched) {
        buffer shape = {0};
        plan_shape_describe(&result, &shape);
        error_set(error, OCRPREP_BAD_ARGUMENT, "%s gives %s, which no image file can hold (a .npy file can)",
                  pipeline->path, buffer_text(&shape));
        buffer_free(&shape);
        return OCRPREP_BAD_ARGUMENT;
    }
    if (result.channels == 1 || pipeline->input->order == ORDER_RGB)
        return OCRPREP_OK;
    return plan_reorder(work, (const int[]){2, 1, 0, 3}, result.channels, error);
}

static ocrprep_status complete_plan(plan *work, const ocrprep_pipeline *pipeline, unsigned flags, ocrprep_error *error)
{
    TRY(check_flags(flags, RUN_FLAGS, error));
    bool fuse = !(flags & OCRPREP_RUN_NO_FUSE);
    TRY(plan_add_steps(work, pipeline, 0, pipeline->steps.count, fuse, error));
    if (flags & OCRPREP_RUN_PICTURE)
        TRY(plan_end_as_picture(work, pipeline, error));
    if (fuse)
        fuse_input_channels(work);
    return OCRPREP_OK;
}

static ocrprep_status complete_and_run(plan *work, const ocrprep_pipeline *pipeline, rows input, unsigned flags,
                                       ocrprep_tensor **output, ocrprep_error *error)
{
    TRY(complete_plan(work, pipeline, flags, error));
    if (flags & OCRPREP_RUN_NO_FUSE)
        return plan_run_stepwise(work, input, output, error);
    return plan_run_tiled(work, input, NULL, output, error);
}

ocrprep_status ocrprep_pipeline_run(const ocrprep_pipeline *pipeline, ocrprep_view view, unsigned flags,
                                    ocrprep_tensor **output, ocrprep_error *error)
{
    *output = NULL;
    plan work;
    channel_order order = flags & OCRPREP_RUN_BGR ? ORDER_BGR : ORDER_RGB;
    ocrprep_status status = plan_begin_on_view(&work, pipeline, view, order, error);
    if (status == OCRPREP_OK)
        status = complete_and_run(&work, pipeline, rows_of_view(view), flags, output, error);
    plan_free(&work);
    return status;
}

static ocrprep_status check_tensor(const ocrprep_pipeline *pipeline, const ocrprep_tensor *input, ocrprep_error *error)
{
    if (input->rank != 2 && input->rank != 3)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the tensor has rank %d; an image is [height, width, channels]",
                    input->rank);
    if (input->count == 0 || input->shape[0] > PLAN_MAX_SIDE || input->shape[1] > PLAN_MAX_SIDE)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the tensor's height and width must be from 1 to %d", PLAN_MAX_SIDE);
    long long channels = input->rank == 3 ? input->shape[2] : 1;
    if (channels != pipeline->input->channels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the tensor has %lld channel%s, but the input of %s is %s", channels,
                    channels == 1 ? "" : "s", pipeline->path, pipeline->input->name);
    if (input->type != pipeline->input_type)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the tensor is %s, but the input_type of %s is %s",
                    ocrprep_type_name(input->type), pipeline->path, ocrprep_type_name(pipeline->input_type));
    return OCRPREP_OK;
}

ocrprep_status ocrprep_pipeline_run_tensor(const ocrprep_pipeline *pipeline, const ocrprep_tensor *input,
                                           unsigned flags, ocrprep_tensor **output, ocrprep_error *error)
{
    *output = NULL;
    TRY(check_tensor(pipeline, input, error));
    int width = (int)input->shape[1], height = (int)input->shape[0];
    plan work;
    ocrprep_status status = pipeline_begin_plan(pipeline, width, height, &work, error);
    if (status == OCRPREP_OK)
        status = complete_and_run(&work, pipeline, rows_packed(input->data, &work.input, height), flags, output, error);
    plan_free(&work);
    return status;
}

/* From the operation's result to what it was given. */
static homography operation_map(const operation *next, extent before)
{
    extent after = next->result.size;
    if (next->kind == OP_CROP)
        return homography_shift(next->frame.left.value, next->frame.top.value);
    if (next->kind == OP_PAD)
        return homography_shift(-next->frame.left.value, -next->frame.top.value);
    if (next->kind == OP_RESIZE && next->resize.factor_x.value > 0)
        return (homography){{[0] = 1 / next->resize.factor_x.value, [4] = 1 / next->resize.factor_y.value, [8] = 1}};
    if (next->kind == OP_RESIZE)
        return (homography){
            {[0] = before.width.value / after.width.value, [4] = before.height.value / after.height.value, [8] = 1}};
    if (next->kind != OP_WARP)
        return homography_shift(0, 0);
    /* A warp's matrix is between pixel centres. */
    homography to_centres = homography_shift(-0.5, -0.5), to_corners = homography_shift(0.5, 0.5);
    homography warped = homography_then(&to_centres, &next->warp.to_source);
    return homography_then(&warped, &to_corners);
}

pipeline_map plan_map(const plan *work)
{
    homography back = homography_shift(0, 0);
    for (size_t i = work->operations.count; i-- > 0;) {
        homography own = operation_map(&work->operations.items[i], plan_shape_before(work, i)->size);
        back = homography_then(&back, &own);
    }
    return (pipeline_map){{back.m[0], back.m[1], back.m[2], back.m[3], back.m[4], back.m[5]}};
}

ocrprep_point pipeline_map_point(const pipeline_map *map, ocrprep_point point)
{
    const double *m = map->m;
    return (ocrprep_point){m[0] * point.x + m[1] * point.y + m[2], m[3] * point.x + m[4] * point.y + m[5]};
}

ocrprep_status ocrprep_pipeline_map_back(const ocrprep_pipeline *pipeline, int width, int height, ocrprep_point *points,
                                         size_t count, ocrprep_error *error)
{
    if (width == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "mapping back needs the input's size");
    plan work;
    ocrprep_status status = pipeline_begin_plan(pipeline, width, height, &work, error);
    if (status == OCRPREP_OK)
        status = pipeline_lower(pipeline, &pipeline->steps, &work, error);
    if (status == OCRPREP_OK) {
        pipeline_map map = plan_map(&work);
        for (size_t i = 0; i < count; i++)
            points[i] = pipeline_map_point(&map, points[i]);
    }
    plan_free(&work);
    return status;
}
