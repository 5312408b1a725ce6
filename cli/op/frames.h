/* Pixels for the image-processing operators: from an image file, a .npy file or a raw frame. */
#ifndef CLI_OP_FRAMES_H
#define CLI_OP_FRAMES_H

#include "op/op.h"

#include <ocrprep/image_process.h>

/* The rows for the parameters that op_frame() reads. */
#define RAW_FRAME_PARAMETERS                                                                        \
    {"source_width", OP_OPTIONAL, "with source_height, says that img is a raw frame of this size"}, \
        {"source_height", OP_OPTIONAL, "see source_width"},                                         \
    {                                                                                               \
        "stride", "0", "bytes from one row of a raw frame to the next; 0 for packed rows"           \
    }

bool op_is_raw(const op_call *call);
/* `img`: a .npy file as it is, or an image file as uint8 [H, W, C] in this format; with NULL, as GRAY or RGB. */
const ocrprep_tensor *op_pixels(op_call *call, const ocrprep_pixel_format *format);
/* An array of pixels as a frame. A 4:2:0 frame is [H * 3 / 2, W]. */
ocrprep_frame op_frame_of(op_call *call, const ocrprep_tensor *pixels, ocrprep_pixel_format format);
/* `img` as a frame, raw or not. Its bytes belong to the call. */
ocrprep_frame op_frame(op_call *call, ocrprep_pixel_format format);

/* A value that may be left out. */
int op_integer_or(op_call *call, const char *name, int fallback);
/* Whether a layout parameter says NCHW rather than NHWC. */
bool op_is_nchw(op_call *call, const char *name);
/* An output, which is the caller's to pass to op_output(); NULL after a failure. A batch of 0 leaves out that axis. */
ocrprep_tensor *op_new_images(op_call *call, ocrprep_type type, int64_t batch, int64_t width, int64_t height,
                              int64_t channels, bool planar);

#endif
