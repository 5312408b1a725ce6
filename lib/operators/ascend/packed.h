/* Between Ascend's tensors, which are not trusted, and the types of our stages. */
#ifndef OPERATORS_ASCEND_PACKED_H
#define OPERATORS_ASCEND_PACKED_H

#include "detect/polygons.h"
#include "ocrprep/operators.h"
#include "operators/ascend/tensor_check.h"

#define PACKED_MOST_COORDINATE 16777216 /* floats hold every whole number up to this */

/* An output that int32 offsets could not address is refused before it is made. */
ocrprep_status packed_check_length(double elements, ocrprep_error *error);
/* Refuses a side below 1 or past the limit. */
ocrprep_status packed_check_sides(const char *name, int64_t width, int64_t height, ocrprep_error *error);
/* Leaves `list` empty if `status`, which it returns, is a failure. */
ocrprep_status packed_keep_if(ocrprep_status status, ocrprep_packed *list);

/* The caller frees *polygons, after a failure too. */
ocrprep_status polygons_unpack(const ocrprep_packed *list, ocrprep_polygons **polygons, ocrprep_error *error);
ocrprep_status polygons_pack(const ocrprep_polygons *polygons, ocrprep_packed *list, ocrprep_error *error);

/* Refuses a tensor that is not [H, W] of this type, or has a side of 0 or past the limit. */
ocrprep_status plane_check(const ocrprep_tensor *tensor, const char *name, ocrprep_type type, ocrprep_error *error);

/* An image of 3 channels within a tensor. Its pixels are planar if the format is NCHW. */
typedef struct packed_image {
    ocrprep_view view;
    ocrprep_data_format format;
} packed_image;

ocrprep_status packed_image_of(const ocrprep_tensor *img, ocrprep_data_format format, packed_image *image,
                               ocrprep_error *error);
/* Checks the whole list, after which packed_image_at() is safe. */
ocrprep_status packed_images_check(const ocrprep_packed *list, ocrprep_data_format format, size_t *count,
                                   ocrprep_error *error);
packed_image packed_image_at(const ocrprep_packed *list, ocrprep_data_format format, size_t index);

/* Gives interleaved pixels. *copy, which the caller frees, is NULL unless they had to be copied. */
ocrprep_status packed_image_read(packed_image image, ocrprep_view *view, ocrprep_image **copy, ocrprep_error *error);
/* Stretches it bilinearly into a new, interleaved image. */
ocrprep_status packed_image_resize(packed_image image, int width, int height, ocrprep_image **resized,
                                   ocrprep_error *error);
/* Writes the view at the left of a target of the same height and of `width` columns. */
void packed_image_write(ocrprep_view view, ocrprep_data_format format, int width, uint8_t *target);

/* The three sides of an image, in the format's order. */
void packed_image_shape(int width, int height, ocrprep_data_format format, int64_t shape[3]);
/* uint8 [count, ...] of zeros. */
ocrprep_status packed_stack_new(double count, int width, int height, ocrprep_data_format format, ocrprep_tensor **stack,
                                ocrprep_error *error);

#endif
