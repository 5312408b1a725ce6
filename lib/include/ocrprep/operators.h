/* The OCR operators of Huawei's Ascend, over the stages of ocrprep_detect(); queue.h has the last two.
 *
 * Parameters have Ascend's names. Whole coordinates are pixel centres, and are at most 2^24 from 0. Every input is
 * checked, and none is changed or kept. The caller frees each output; after a failure they are all NULL. */
#ifndef OCRPREP_OPERATORS_H
#define OCRPREP_OPERATORS_H

#include "pipeline.h"
#include "queue.h"

/* Where an image's 3 channels lie. Their order is never interpreted. */
typedef enum ocrprep_data_format {
    OCRPREP_NHWC = 0, /* [height, width, 3] */
    OCRPREP_NCHW = 1, /* [3, height, width] */
} ocrprep_data_format;

/* A list of n polygons or images. Outputs are dense; in an input, items may overlap, leave gaps or be in any order.
 *
 *             polygons                            images
 *     data    int32 [L]: x0, y0, x1, y1, ...      uint8 [L]: each image in its data format
 *     offset  int32 [n]: the first element        int32 [n]: the first byte
 *     size    int32 [n]: twice the points         int32 [n, 3]: the shape
 */
typedef struct ocrprep_packed {
    ocrprep_tensor *data, *offset, *size;
} ocrprep_packed;

/* Frees the three tensors, and sets them to NULL. */
OCRPREP_API void ocrprep_packed_free(ocrprep_packed *list);

/* OCRDetectionPreHandle: stretches a uint8 image to a square of 480, 960 or 1920. The scales are original / resized.
 * A `pipeline` that is not NULL sets another size, by those of its steps that move pixels. */
OCRPREP_API ocrprep_status ocrprep_op_detection_prehandle(const ocrprep_tensor *img, ocrprep_data_format data_format,
                                                          const ocrprep_pipeline *pipeline,
                                                          ocrprep_tensor **resized_img, float *h_scale, float *w_scale,
                                                          ocrprep_error *error);

/* OCRFindContours: the outer and hole borders of the non-zero pixels of uint8 [H, W]. `value_mode` is 0 for a mask of 0
 * and 1, and 1 for a mask of 0 and 255; the result is the same. */
OCRPREP_API ocrprep_status ocrprep_op_find_contours(const ocrprep_tensor *img, int value_mode, ocrprep_packed *polys,
                                                    ocrprep_error *error);

/* BatchDilatePolys: drops polygons that are too thin or too small, or whose mean in `score` (float32 [H, W]) is too
 * low. It grows the others by area x expand_scale / perimeter. */
OCRPREP_API ocrprep_status ocrprep_op_batch_dilate_polys(const ocrprep_packed *polys, const ocrprep_tensor *score,
                                                         int min_border, int min_area_thr, float score_thr,
                                                         float expand_scale, ocrprep_packed *dilated_polys,
                                                         ocrprep_error *error);

/* ResizeAndClipPolys: scales, rounds and clamps the points into the image, and drops polygons that have no area left.
 */
OCRPREP_API ocrprep_status ocrprep_op_resize_and_clip_polys(const ocrprep_packed *polys, int img_h, int img_w,
                                                            float h_scale, float w_scale, ocrprep_packed *clipped_polys,
                                                            int32_t *clipped_polys_num, ocrprep_error *error);

/* OCRDetectionPostHandle: one crop for each polygon, and as int32 [n, 4, 2] the quads that they were cut from. A crop
 * that is 1.5 times as tall as wide gets a quarter turn to the left. */
OCRPREP_API ocrprep_status ocrprep_op_detection_posthandle(const ocrprep_tensor *img, const ocrprep_packed *polys,
                                                           ocrprep_data_format data_format, ocrprep_packed *imgs,
                                                           ocrprep_tensor **rect_points, ocrprep_error *error);

/* OCRIdentifyPreHandle: stretches each image to height x width. With `keep_ratio`, zeros fill what is left on the
 * right instead. */
OCRPREP_API ocrprep_status ocrprep_op_identify_prehandle(const ocrprep_packed *imgs, int height, int width,
                                                         bool keep_ratio, ocrprep_data_format data_format,
                                                         ocrprep_tensor **resized_imgs, ocrprep_error *error);

typedef struct ocrprep_piece_options {
    size_t size;                     /* set by the init call; new fields go last */
    int batch_size;                  /* 8 */
    ocrprep_data_format data_format; /* NHWC */
    ocrprep_pad_mode pad_mode;       /* replicate */
    float lang_thresh;               /* 0.5: a line that scores less takes the others' language */
    int piece_height, piece_width;   /* 64 and 512 */
    int overlap;                     /* up to half the width; the default, -1, is twice the height if that fits */
} ocrprep_piece_options;

/* Sets the defaults. `size` is sizeof *options. */
OCRPREP_API void ocrprep_piece_options_init(ocrprep_piece_options *options, size_t size);

/* P pieces, in batches of one language each. */
typedef struct ocrprep_pieces {
    ocrprep_tensor *imgs;               /* uint8 [P, ...] */
    ocrprep_tensor *imgs_relation;      /* int32 [P]: the line that it came from, or -1 if it completes a batch */
    ocrprep_tensor *imgs_lang;          /* int32 [P / batch_size] */
    ocrprep_tensor *imgs_piece_fillers; /* int32 [P]: the columns of zeros at its right */
} ocrprep_pieces;

/* Frees the four tensors, and sets them to NULL. */
OCRPREP_API void ocrprep_pieces_free(ocrprep_pieces *pieces);

/* OCRRecognitionPreHandle: scales the lines to one height and cuts them into overlapping pieces of one width. `langs`
 * is int32 [n], and `langs_score` float32 or float16 [n]. `options` is NULL for the defaults. */
OCRPREP_API ocrprep_status ocrprep_op_recognition_prehandle(const ocrprep_packed *imgs, const ocrprep_tensor *langs,
                                                            const ocrprep_tensor *langs_score,
                                                            const ocrprep_piece_options *options,
                                                            ocrprep_pieces *pieces, ocrprep_error *error);

#endif
