/* Joins the frames of a line that a recogniser read in overlapping pieces. */
#ifndef ONNX_MODELS_PIECES_H
#define ONNX_MODELS_PIECES_H

#include "onnx/models/line_model.h"

typedef struct frame_list {
    frame *items;
    size_t count, capacity;
} frame_list;

/* Adds the frames of a line's pieces, which were cut by `rule`, to an empty list, with their places in the line. That
 * is `line_width` pixels long without its padding. Each overlap is split where both pieces are furthest from a
 * character. */
ocrprep_status pieces_join(const line_job *pieces, size_t count, piece_rule rule, int line_width, int blank,
                           frame_list *joined, ocrprep_error *error);

#endif
