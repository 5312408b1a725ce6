/* The insides of a PreProcessInfo. */
#ifndef OPERATORS_OPENVINO_PREPROCESS_INFO_H
#define OPERATORS_OPENVINO_PREPROCESS_INFO_H

#include "core/image.h"
#include "ocrprep/preprocess_info.h"

typedef struct channel_record {
    float mean_value, std_scale;
    ocrprep_tensor *mean_data;
} channel_record;

struct ocrprep_preprocess {
    channel_record *channels;
    size_t channel_count;
    ocrprep_mean_variant variant;
    ocrprep_resize_algorithm resize;
    ocrprep_color_format color;
};

/* A 4-D tensor of images, whatever the order of its axes. */
typedef struct image_batch {
    void *data;
    ocrprep_type type;
    int count, channels, height, width;
    bool planar;
} image_batch;

/* Checks everything that applying needs, and describes the tensors. `sources` has room for 3. */
ocrprep_status preprocess_check(const ocrprep_preprocess *info, const ocrprep_tensor *const *inputs, size_t input_count,
                                ocrprep_axes input_axes, const ocrprep_tensor *output, ocrprep_axes output_axes,
                                image_batch *sources, image_batch *target, ocrprep_error *error);

static inline bool color_is_420(ocrprep_color_format color)
{
    return color == OCRPREP_COLOR_NV12 || color == OCRPREP_COLOR_I420;
}

#endif
