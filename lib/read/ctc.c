#include "read/ctc.h"

#include <math.h>
#include <utf8proc.h>

#include "core/memory.h"

/* Of a frame's centre, in its piece. */
static double column_of(const line_job *piece, size_t index)
{
    return (index + 0.5) * piece->width / piece->frame_count;
}

static double clearance(const line_job *piece, double column, int blank)
{
    double least = INFINITY;
    for (size_t i = 0; i < piece->frame_count; i++)
        if (piece->frames[i].class != blank)
            least = fmin(least, fabs(column_of(piece, i) - column));
    return least;
}

/* As a column of the right piece, in the middle half of the overlap; of equal ones, the nearest to the middle. */
static int find_seam(const line_job *left, const line_job *right, piece_rule rule, int blank)
{
    int best = 0, step = rule.width - rule.overlap;
    double widest = -1;
    for (int i = 0; i <= rule.overlap / 2; i++) {
        int column = rule.overlap / 2 + (i % 2 ? -(i + 1) / 2 : i / 2);
        double room = fmin(clearance(left, column + step, blank), clearance(right, column, blank));
        if (room > widest) {
            widest = room;
            best = column;
        }
    }
    return best;
}

ocrprep_status ctc_join(const line_job *pieces, size_t count, piece_rule rule, int blank, frame_list *joined,
                        ocrprep_error *error)
{
    int from = 0;
    for (const line_job *piece = pieces; piece < pieces + count; piece++) {
        bool is_last = piece + 1 == pieces + count;
        int seam = is_last ? 0 : find_seam(piece, piece + 1, rule, blank);
        int to = is_last ? piece->width : seam + rule.width - rule.overlap;
        for (size_t i = 0; i < piece->frame_count; i++) {
            if (column_of(piece, i) < from || column_of(piece, i) >= to)
                continue;
            frame *added = LIST_ADD(joined);
            if (!added)
                return FAIL_MEMORY(error);
            *added = piece->frames[i];
        }
        from = seam;
    }
    return OCRPREP_OK;
}

typedef enum direction { NEUTRAL, LEFT_TO_RIGHT, RIGHT_TO_LEFT, DIGIT } direction;

static direction direction_of(const ctc_rule *rule, frame character)
{
    int32_t code;
    if (utf8proc_iterate((const uint8_t *)rule->classes->items[character.class], -1, &code) <= 0)
        return NEUTRAL;
    switch (utf8proc_get_property(code)->bidi_class) {
    case UTF8PROC_BIDI_CLASS_L:
        return LEFT_TO_RIGHT;
    case UTF8PROC_BIDI_CLASS_R:
    case UTF8PROC_BIDI_CLASS_AL:
        return RIGHT_TO_LEFT;
    case UTF8PROC_BIDI_CLASS_EN:
    case UTF8PROC_BIDI_CLASS_AN:
        return DIGIT;
    default:
        return NEUTRAL;
    }
}

static void reverse(frame *first, frame *last)
{
    for (; first < last; first++, last--) {
        frame kept = *first;
        *first = *last;
        *last = kept;
    }
}

/* The end of the run that starts at `first`: of Latin words and what lies between them, or of one number. */
static size_t end_of_forward_run(const frame_list *line, size_t first, const ctc_rule *rule)
{
    size_t last = first;
    bool has_letters = false;
    for (size_t i = first; i < line->count; i++) {
        direction way = direction_of(rule, line->items[i]);
        bool is_space = rule->classes->items[line->items[i].class][0] == ' ';
        if (way == RIGHT_TO_LEFT || (is_space && !has_letters))
            break;
        has_letters |= way == LEFT_TO_RIGHT;
        last = way == NEUTRAL ? last : i;
    }
    return last;
}

/* Frames run from left to right, so Arabic and Hebrew come out backwards. A line that has any is taken to run their
 * way, and its numbers and Latin words keep their own. */
static void put_in_logical_order(frame_list *line, const ctc_rule *rule)
{
    size_t backward = 0;
    for (size_t i = 0; i < line->count; i++)
        backward += direction_of(rule, line->items[i]) == RIGHT_TO_LEFT;
    if (backward == 0)
        return;
    for (size_t i = 0; i < line->count; i++) {
        direction way = direction_of(rule, line->items[i]);
        if (way == LEFT_TO_RIGHT || way == DIGIT) {
            size_t last = end_of_forward_run(line, i, rule);
            reverse(line->items + i, line->items + last);
            i = last;
        }
    }
    reverse(line->items, line->items + line->count - 1);
}

ocrprep_status ctc_decode(frame_list *frames, const ctc_rule *rule, buffer *text, float *score, ocrprep_error *error)
{
    size_t kept = 0;
    double sum = 0, least = 1;
    int previous = rule->blank;
    for (size_t i = 0; i < frames->count; i++) {
        frame next = frames->items[i];
        least = fmin(least, next.probability);
        if (next.class != rule->blank && next.class != previous) {
            frames->items[kept++] = next;
            sum += next.probability;
        }
        previous = next.class;
    }
    frames->count = kept;
    *score = kept == 0 ? 0 : (float)(rule->scores_least ? least : sum / kept);
    put_in_logical_order(frames, rule);
    for (size_t i = 0; i < kept; i++)
        buffer_add_text(text, rule->classes->items[frames->items[i].class]);
    return buffer_status(text, error);
}
