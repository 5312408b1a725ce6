/* OpenVINO's PreProcessInfo: colour, then resize, then type and layout, then mean and scale. The enums' numbers are the
 * Inference Engine's. */
#ifndef OCRPREP_PREPROCESS_INFO_H
#define OCRPREP_PREPROCESS_INFO_H

#include "image.h"

typedef enum ocrprep_mean_variant {
    OCRPREP_MEAN_IMAGE = 0,
    OCRPREP_MEAN_VALUE = 1,
    OCRPREP_MEAN_NONE = 2,
} ocrprep_mean_variant;

typedef enum ocrprep_resize_algorithm {
    OCRPREP_NO_RESIZE = 0,
    OCRPREP_RESIZE_BILINEAR = 1,
    OCRPREP_RESIZE_AREA = 2,
} ocrprep_resize_algorithm;

/* What the input holds. RAW is left alone; every other format becomes BGR. */
typedef enum ocrprep_color_format {
    OCRPREP_COLOR_RAW = 0,
    OCRPREP_COLOR_RGB = 1,
    OCRPREP_COLOR_BGR = 2,
    OCRPREP_COLOR_RGBX = 3,
    OCRPREP_COLOR_BGRX = 4,
    OCRPREP_COLOR_NV12 = 5,
    OCRPREP_COLOR_I420 = 6,
} ocrprep_color_format;

/* The order of a tensor's axes. */
typedef enum ocrprep_axes {
    OCRPREP_AXES_NCHW = 1,
    OCRPREP_AXES_NHWC = 2,
    OCRPREP_AXES_CHW = 128,
    OCRPREP_AXES_HWC = 129,
} ocrprep_axes;

typedef struct ocrprep_preprocess ocrprep_preprocess;

/* Starts with no channel records, OCRPREP_MEAN_NONE, OCRPREP_NO_RESIZE and OCRPREP_COLOR_RAW. */
OCRPREP_API ocrprep_status ocrprep_preprocess_new(ocrprep_preprocess **info, ocrprep_error *error);
OCRPREP_API void ocrprep_preprocess_free(ocrprep_preprocess *info);

/* Replaces the channel records with fresh ones: a mean of 0, a scale of 1 and no mean image. They are in the output's
 * order. With no records, no mean or scale is applied. */
OCRPREP_API ocrprep_status ocrprep_preprocess_init(ocrprep_preprocess *info, size_t channels, ocrprep_error *error);
OCRPREP_API size_t ocrprep_preprocess_channel_count(const ocrprep_preprocess *info);

/* The channel becomes (x - mean) / std_scale. `mean_value` counts only once OCRPREP_MEAN_VALUE is set. */
OCRPREP_API ocrprep_status ocrprep_preprocess_set_channel(ocrprep_preprocess *info, size_t channel, float mean_value,
                                                          float std_scale, ocrprep_error *error);
/* Any of the three results may be NULL. *mean_data belongs to `info`, and is NULL if there is none. */
OCRPREP_API ocrprep_status ocrprep_preprocess_channel(const ocrprep_preprocess *info, size_t channel, float *mean_value,
                                                      float *std_scale, const ocrprep_tensor **mean_data,
                                                      ocrprep_error *error);

/* These copy a float32 mean of the output's height and width, [C, H, W] or [H, W], and select OCRPREP_MEAN_IMAGE. */
OCRPREP_API ocrprep_status ocrprep_preprocess_set_mean_image(ocrprep_preprocess *info, const ocrprep_tensor *mean,
                                                             ocrprep_axes axes, ocrprep_error *error);
OCRPREP_API ocrprep_status ocrprep_preprocess_set_channel_mean_image(ocrprep_preprocess *info, size_t channel,
                                                                     const ocrprep_tensor *mean, ocrprep_error *error);

/* The values are checked when they are applied. */
OCRPREP_API void ocrprep_preprocess_set_variant(ocrprep_preprocess *info, ocrprep_mean_variant variant);
OCRPREP_API void ocrprep_preprocess_set_resize(ocrprep_preprocess *info, ocrprep_resize_algorithm algorithm);
OCRPREP_API void ocrprep_preprocess_set_color_format(ocrprep_preprocess *info, ocrprep_color_format format);
OCRPREP_API ocrprep_mean_variant ocrprep_preprocess_variant(const ocrprep_preprocess *info);
OCRPREP_API ocrprep_resize_algorithm ocrprep_preprocess_resize(const ocrprep_preprocess *info);
OCRPREP_API ocrprep_color_format ocrprep_preprocess_color_format(const ocrprep_preprocess *info);

/* Fills `output`, whose shape is the network's input. Tensors are NCHW or NHWC, and uint8 or float32; uint8 output is
 * rounded and saturated. There is one input, except for NV12 (Y, then UV with 2 channels) and I420 (Y, U, V), whose
 * planes are uint8 and NHWC with a batch of 1. Threads may apply one `info` at the same time. */
OCRPREP_API ocrprep_status ocrprep_preprocess_apply(const ocrprep_preprocess *info, const ocrprep_tensor *const *inputs,
                                                    size_t input_count, ocrprep_axes input_axes, ocrprep_tensor *output,
                                                    ocrprep_axes output_axes, ocrprep_error *error);

#endif
