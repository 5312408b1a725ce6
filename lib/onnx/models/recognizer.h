/* A CTC recogniser that the user brings. */
#ifndef ONNX_MODELS_RECOGNIZER_H
#define ONNX_MODELS_RECOGNIZER_H

#include "core/page.h"
#include "read/ctc.h"
#include "settings/settings.h"

typedef struct recognizer {
    line_model lines;
    recognize_settings input; /* with this model's own height */
    int piece_width;          /* 0 unless lines are cut to a fixed width */
    text_list classes;
    ctc_rule decoding;
} recognizer;

/* A region, and its crop as the models see it: lying along x. */
typedef struct text_line {
    ocrprep_region *region;
    ocrprep_view pixels;
    ocrprep_image *turned; /* holds the pixels, where they are not the region's own */
} text_line;

/* Opens the one for this language id into a zeroed struct, which the caller clears, also when this fails. */
ocrprep_status recognizer_open(recognizer *self, const ocrprep_settings *settings, size_t language,
                               ocrprep_error *error);
void recognizer_clear(recognizer *self);

/* Gives each line's region its text and score, or a doubt. All lines are of one page. */
ocrprep_status recognizer_read(recognizer *self, thread_pool *pool, const text_line *lines, size_t count,
                               ocrprep_error *error);

#endif
