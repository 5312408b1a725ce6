/* MNN's ImageProcess: map, sample, convert and normalise, in one pass over the output. The enums' numbers are MNN's. */
#ifndef OCRPREP_IMAGE_PROCESS_H
#define OCRPREP_IMAGE_PROCESS_H

#include "image.h"

/* Row-major. (x, y) goes to ((m0 x + m1 y + m2) / q, (m3 x + m4 y + m5) / q), where q = m6 x + m7 y + m8. Whole
 * coordinates are pixel centres. */
typedef struct ocrprep_matrix {
    float m[9];
} ocrprep_matrix;

OCRPREP_API ocrprep_matrix ocrprep_matrix_translate(float dx, float dy);
OCRPREP_API ocrprep_matrix ocrprep_matrix_scale(float x, float y, ocrprep_point centre);
/* Clockwise. */
OCRPREP_API ocrprep_matrix ocrprep_matrix_rotate(float degrees, ocrprep_point centre);
/* Takes the pixels of a width x height output to their places in a source that is stretched over it. */
OCRPREP_API ocrprep_matrix ocrprep_matrix_resize(int source_width, int source_height, int width, int height);
/* Applies `second` to what `first` gives. */
OCRPREP_API ocrprep_matrix ocrprep_matrix_then(ocrprep_matrix first, ocrprep_matrix second);
OCRPREP_API ocrprep_status ocrprep_matrix_invert(ocrprep_matrix matrix, ocrprep_matrix *inverse, ocrprep_error *error);
/* Takes each of `count` points to its partner: 1 gives a shift, 2 add a turn and a scale, 3 give any affine map, and 4
 * a perspective. */
OCRPREP_API ocrprep_status ocrprep_matrix_from_points(const ocrprep_point *from, const ocrprep_point *to, int count,
                                                      ocrprep_matrix *matrix, ocrprep_error *error);

typedef enum ocrprep_pixel_format {
    OCRPREP_PIXEL_RGBA = 0,
    OCRPREP_PIXEL_RGB = 1,
    OCRPREP_PIXEL_BGR = 2,
    OCRPREP_PIXEL_GRAY = 3,
    OCRPREP_PIXEL_BGRA = 4,
    OCRPREP_PIXEL_YCRCB = 5,
    OCRPREP_PIXEL_YUV = 6,
    OCRPREP_PIXEL_HSV = 7, /* hue from 0 to 179 */
    OCRPREP_PIXEL_XYZ = 8,
    OCRPREP_PIXEL_BGR555 = 9, /* two bytes, the low one first */
    OCRPREP_PIXEL_BGR565 = 10,
    OCRPREP_PIXEL_NV21 = 11,     /* the rows of Y, then half as many rows of V, U pairs */
    OCRPREP_PIXEL_NV12 = 12,     /* the same with U first */
    OCRPREP_PIXEL_I420 = 13,     /* Y, U and V planes; the last two have half the stride, rounded up */
    OCRPREP_PIXEL_HSV_FULL = 14, /* hue from 0 to 255 */
} ocrprep_pixel_format;

/* MNN's name for a format, and a pixel's bytes (1 for the Y plane of a 4:2:0 format). NULL and 0 past the last. */
OCRPREP_API const char *ocrprep_pixel_format_name(ocrprep_pixel_format format);
OCRPREP_API int ocrprep_pixel_format_channels(ocrprep_pixel_format format);

typedef enum ocrprep_filter { OCRPREP_NEAREST = 0, OCRPREP_BILINEAR = 1, OCRPREP_BICUBIC = 2 } ocrprep_filter;

/* What a position outside the source gets. */
typedef enum ocrprep_wrap {
    OCRPREP_WRAP_CLAMP_TO_EDGE = 0,
    OCRPREP_WRAP_ZERO = 1, /* the padding value, with a hard edge */
    OCRPREP_WRAP_REPEAT = 2,
} ocrprep_wrap;

typedef struct ocrprep_image_process_options {
    size_t size;                        /* set by the init call, so that fields can be added */
    ocrprep_pixel_format source_format; /* default RGBA */
    ocrprep_pixel_format dest_format;   /* default RGBA */
    ocrprep_filter filter;              /* default nearest */
    ocrprep_wrap wrap;                  /* default clamp */
    ocrprep_matrix matrix;              /* from DESTINATION to source; default identity, which crops */
    float mean[4], normal[4];           /* float output is (v - mean[c]) * normal[c]; defaults 0 and 1 */
    uint8_t padding;                    /* the byte in every source channel under OCRPREP_WRAP_ZERO; default 0 */
} ocrprep_image_process_options;

/* Sets the defaults. `size` is sizeof *options. */
OCRPREP_API void ocrprep_image_process_options_init(ocrprep_image_process_options *options, size_t size);

/* Borrowed bytes in some pixel format. */
typedef struct ocrprep_frame {
    const uint8_t *data;
    size_t size; /* the bytes at `data`; a frame that needs more is refused */
    int width, height;
    size_t stride; /* bytes from one row to the next; 0 for packed rows */
} ocrprep_frame;

/* The bytes of a whole frame of this width, height and stride, with a gap after every row; 0 if there can be none. */
OCRPREP_API size_t ocrprep_frame_size(ocrprep_pixel_format format, int width, int height, size_t stride);

/* Memory to be written. */
typedef struct ocrprep_surface {
    void *data;
    size_t size; /* the bytes at `data`; a surface that needs more is refused */
    int width, height;
    int channels;      /* 0 for the format's own. Float output may have 4; the spare ones are 0. */
    ocrprep_type type; /* OCRPREP_UINT8, or OCRPREP_FLOAT32 for GRAY, RGB, BGR, RGBA and BGRA */
    bool planar;       /* a plane of `height` rows for each channel (NCHW), rather than interleaved (NHWC) */
    size_t stride;     /* bytes from one row to the next; 0 for packed rows. Gaps are left alone. */
} ocrprep_surface;

/* Fills `target` from `source`, which it must not overlap. It allocates nothing, and any thread may call it. */
OCRPREP_API ocrprep_status ocrprep_image_process(const ocrprep_image_process_options *options, ocrprep_frame source,
                                                 ocrprep_surface target, ocrprep_error *error);

/* Draw mode. `spans` holds `count` triples of y, left x and right x, both ends included. Each is clipped to the image
 * and overwritten with `colour`, which has a byte for each channel. The image is interleaved uint8, of 1, 3 or 4
 * channels. */
OCRPREP_API ocrprep_status ocrprep_image_process_draw(ocrprep_surface image, const int32_t *spans, size_t count,
                                                      const uint8_t *colour, ocrprep_error *error);

#endif
