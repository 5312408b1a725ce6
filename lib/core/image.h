/* The insides of images and tensors. */
#ifndef CORE_IMAGE_H
#define CORE_IMAGE_H

#include "ocrprep/image.h"

struct ocrprep_image {
    uint8_t *pixels; /* released by free() */
    int width, height, channels;
    size_t stride; /* width x channels */
};

struct ocrprep_tensor {
    void *data; /* released by free() */
    ocrprep_type type;
    int rank;
    int64_t shape[OCRPREP_MAX_RANK];
    size_t count;
};

/* As ocrprep_tensor_new(), for a caller that writes every element. */
ocrprep_status tensor_new_unset(ocrprep_type type, int rank, const int64_t *shape, ocrprep_tensor **tensor,
                                ocrprep_error *error);

/* Takes over malloc()ed pixels, also when it fails. */
ocrprep_status image_adopt(uint8_t *pixels, int width, int height, int channels, ocrprep_image **image,
                           ocrprep_error *error);
ocrprep_status image_copy(ocrprep_view source, ocrprep_image **image, ocrprep_error *error);
/* Refuses a caller's view that has no pixels, a side below 1, not 1 to 4 channels, or too short a stride. */
ocrprep_status view_check(ocrprep_view view, ocrprep_error *error);

static inline const uint8_t *view_row(ocrprep_view view, int y)
{
    return view.pixels + (size_t)y * view.stride;
}

static inline uint8_t *image_row(const ocrprep_image *image, int y)
{
    return image->pixels + (size_t)y * image->stride;
}

/* The rectangle must lie inside the view. */
static inline ocrprep_view view_part(ocrprep_view view, int x, int y, int width, int height)
{
    const uint8_t *first = view_row(view, y) + (size_t)x * view.channels;
    return (ocrprep_view){first, width, height, view.channels, view.stride};
}

#endif
