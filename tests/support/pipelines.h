/* What the unit tests of pipelines share. */
#ifndef SUPPORT_PIPELINES_H
#define SUPPORT_PIPELINES_H

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pipeline/pipeline.h"
#include "support/test.h"

static inline ocrprep_status try_parse(const char *text, ocrprep_pipeline **pipeline)
{
    return ocrprep_pipeline_parse(text, strlen(text), "p.yaml", pipeline, &test_error);
}

static inline ocrprep_pipeline *parse(const char *text)
{
    ocrprep_pipeline *pipeline;
    assert_ok(try_parse(text, &pipeline));
    return pipeline;
}

static inline ocrprep_image *noise_image(uint64_t *seed, int width, int height, int channels)
{
    ocrprep_image *image;
    assert_ok(ocrprep_image_new(width, height, channels, &image, &test_error));
    random_bytes(seed, image->pixels, image->stride * height);
    return image;
}

static inline bool same_tensor(const ocrprep_tensor *a, const ocrprep_tensor *b)
{
    return a->type == b->type && a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0 &&
           memcmp(a->data, b->data, a->count * ocrprep_type_size(a->type)) == 0;
}

/* The steps as a file would have them, with "; " between. The caller frees the text. */
static inline char *describe_steps(const step_list *steps)
{
    buffer text = {0};
    buffer_add_text(&text, "");
    for (size_t i = 0; i < steps->count; i++) {
        buffer_add_text(&text, i > 0 ? "; " : "");
        step_describe(&steps->items[i], &text);
    }
    return text.data;
}

#endif
