/* The identify and recognition pre-handles: from crops to a classifier's or a recogniser's input. */
#ifndef PIPELINE_LINES_H
#define PIPELINE_LINES_H

#include "kernels/normalize.h"
#include "ocrprep/lines.h"
#include "settings/recognize.h"

/* The place that each line of a batch is scaled into, bilinearly. */
typedef struct line_slot {
    int width, height;
    bool stretch; /* to the whole width; otherwise a line keeps its ratio, unless it is too long for the slot */
} line_slot;

/* How much of the slot's width the line takes. */
int line_width(ocrprep_view line, line_slot slot);
/* The slot of a batch of these lines: as wide as the widest, within the settings' limits. */
ocrprep_status lines_slot(const recognize_settings *settings, const ocrprep_view *lines, size_t count, line_slot *slot,
                          ocrprep_error *error);

/* From RGB samples to -1..1, as PP-OCR's models take them. */
normalize_rule lines_unit_rule(tensor_channels channels);
/* float32 [count, rule->channels, height, width], with 0 to the right of each line. The rule is written for RGB lines;
 * grey ones are taken too. A rule of one channel gets grey. */
ocrprep_status lines_to_floats(const ocrprep_view *lines, size_t count, line_slot slot, const normalize_rule *rule,
                               ocrprep_tensor **batch, ocrprep_error *error);

/* How a line that is too long for a recogniser of fixed width is cut into overlapping pieces. */
typedef struct piece_rule {
    int width, height;
    int overlap; /* 0 to width / 2 */
} piece_rule;

/* The line's width at the pieces' height, and how many pieces that makes. */
ocrprep_status pieces_plan(ocrprep_view line, piece_rule rule, int *scaled_width, int *count, ocrprep_error *error);
/* Piece `index` of a line that has been scaled so. It starts at column index x (width - overlap); the last one may be
 * narrower than the rule's width. */
ocrprep_view piece_of(ocrprep_view scaled, piece_rule rule, int index);

typedef struct planned_line {
    size_t index;
    int32_t language;
    float score;
    int scaled_width, piece_count;
} planned_line;

/* Lines that score below the threshold take the language whose sure lines have the greatest sum of scores. Leaves the
 * lines in order of language, then index. */
void lines_settle_languages(planned_line *lines, size_t count, float threshold);

#endif
