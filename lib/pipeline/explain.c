/* A pipeline as text for people. */
#include "pipeline/run.h"

#include <stdlib.h>

static void add_steps(const step_list *steps, const plan *work, buffer *out)
{
    size_t done = 0;
    for (size_t i = 0; i < steps->count; i++) {
        while (done < work->operations.count && work->operations.items[done].step == i)
            done++;
        buffer_printf(out, "  %d. ", steps->items[i].number);
        step_describe(&steps->items[i], out);
        buffer_add_text(out, " -> ");
        plan_shape_describe(plan_shape_before(work, done), out);
        buffer_add_char(out, '\n');
    }
    if (steps->count == 0)
        buffer_add_text(out, "  no steps\n");
}

static ocrprep_status explain(const ocrprep_pipeline *pipeline, const step_list *steps, const buffer *fusions,
                              plan *work, buffer *out, ocrprep_error *error)
{
    TRY(pipeline_lower(pipeline, steps, work, error));
    buffer_printf(out, "%s takes %s ", pipeline->path, pipeline->input->name);
    plan_shape_describe(&work->input, out);
    if (fusions) {
        buffer_printf(out, "\nfused:\n%s", fusions->size ? buffer_text(fusions) : "  nothing\n");
        buffer_add_text(out, "runs as one pass, in strips:\n");
        out->failed |= fusions->failed;
    } else {
        buffer_add_text(out, "\nruns one step at a time:\n");
    }
    add_steps(steps, work, out);
    return buffer_status(out, error);
}

ocrprep_status ocrprep_pipeline_explain(const ocrprep_pipeline *pipeline, int width, int height, unsigned flags,
                                        char **text, ocrprep_error *error)
{
    *text = NULL;
    TRY(check_flags(flags, RUN_FLAGS, error));
    bool fuse = !(flags & OCRPREP_RUN_NO_FUSE);
    buffer fusions = {0}, out = {0};
    step_list steps = {0};
    plan work;
    ocrprep_status status = pipeline_begin_plan(pipeline, width, height, &work, error);
    if (status == OCRPREP_OK)
        status = pipeline_copy_steps(pipeline, 0, pipeline->steps.count, fuse, &fusions, &steps, error);
    if (status == OCRPREP_OK)
        status = explain(pipeline, &steps, fuse ? &fusions : NULL, &work, &out, error);
    if (status == OCRPREP_OK && (flags & OCRPREP_RUN_PICTURE))
        status = plan_end_as_picture(&work, pipeline, error);
    if (status != OCRPREP_OK)
        buffer_free(&out);
    *text = status == OCRPREP_OK ? out.data : NULL;
    plan_free(&work);
    free(steps.items);
    buffer_free(&fusions);
    return status;
}
