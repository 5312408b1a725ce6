/* From a recogniser's frames to text. */
#ifndef READ_CTC_H
#define READ_CTC_H

#include "core/buffer.h"
#include "onnx/models/line_model.h"

typedef struct ctc_rule {
    const text_list *classes;
    int blank;
    bool scores_least; /* the score is the least of all frames', not the mean of the characters' */
} ctc_rule;

typedef struct frame_list {
    frame *items;
    size_t count, capacity;
} frame_list;

/* Adds the frames of a line's pieces, which were cut by `rule`, to an empty list. Each overlap is split where both
 * pieces are furthest from a character. */
ocrprep_status ctc_join(const line_job *pieces, size_t count, piece_rule rule, int blank, frame_list *joined,
                        ocrprep_error *error);

/* Greedy decoding, which uses up the frames. The text is in logical order, also in right-to-left scripts. */
ocrprep_status ctc_decode(frame_list *frames, const ctc_rule *rule, buffer *text, float *score, ocrprep_error *error);

#endif
