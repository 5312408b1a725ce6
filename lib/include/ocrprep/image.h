/* Images of 8-bit samples, and tensors of any number type. */
#ifndef OCRPREP_IMAGE_H
#define OCRPREP_IMAGE_H

#include "core.h"

/* Borrowed pixels, interleaved, top row first. Pages and crops are grey (1 channel) or RGB (3). */
typedef struct ocrprep_view {
    const uint8_t *pixels;
    int width, height, channels;
    size_t stride; /* bytes from one row to the next */
} ocrprep_view;

/* Owned pixels, with no padding between rows. */
typedef struct ocrprep_image ocrprep_image;

/* An image of 1 to 4 channels, whose pixels are not yet set. */
OCRPREP_API ocrprep_status ocrprep_image_new(int width, int height, int channels, ocrprep_image **image,
                                             ocrprep_error *error);
OCRPREP_API ocrprep_view ocrprep_image_view(const ocrprep_image *image);
OCRPREP_API uint8_t *ocrprep_image_pixels(ocrprep_image *image);
OCRPREP_API void ocrprep_image_free(ocrprep_image *image);

/* The numbers are ONNX's. */
typedef enum ocrprep_type {
    OCRPREP_FLOAT32 = 1,
    OCRPREP_UINT8 = 2,
    OCRPREP_INT8 = 3,
    OCRPREP_UINT16 = 4,
    OCRPREP_INT16 = 5,
    OCRPREP_INT32 = 6,
    OCRPREP_INT64 = 7,
    OCRPREP_FLOAT16 = 10,
    OCRPREP_FLOAT64 = 11,
    OCRPREP_UINT32 = 12,
    OCRPREP_UINT64 = 13,
} ocrprep_type;

#define OCRPREP_MAX_RANK 8

/* A dense array whose last index varies fastest. Rank 0 is a scalar; a side may be 0. */
typedef struct ocrprep_tensor ocrprep_tensor;

/* A tensor of zeros. */
OCRPREP_API ocrprep_status ocrprep_tensor_new(ocrprep_type type, int rank, const int64_t *shape,
                                              ocrprep_tensor **tensor, ocrprep_error *error);
OCRPREP_API ocrprep_type ocrprep_tensor_type(const ocrprep_tensor *tensor);
OCRPREP_API int ocrprep_tensor_rank(const ocrprep_tensor *tensor);
OCRPREP_API const int64_t *ocrprep_tensor_shape(const ocrprep_tensor *tensor);
/* The number of elements. */
OCRPREP_API size_t ocrprep_tensor_count(const ocrprep_tensor *tensor);
OCRPREP_API void *ocrprep_tensor_data(const ocrprep_tensor *tensor);
OCRPREP_API void ocrprep_tensor_free(ocrprep_tensor *tensor);

/* An element's bytes, and its name as NumPy spells it; 0 and NULL for a number that is no type. */
OCRPREP_API size_t ocrprep_type_size(ocrprep_type type);
OCRPREP_API const char *ocrprep_type_name(ocrprep_type type);

#endif
