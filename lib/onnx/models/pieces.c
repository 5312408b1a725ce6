#include "onnx/models/pieces.h"

#include <math.h>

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

ocrprep_status pieces_join(const line_job *pieces, size_t count, piece_rule rule, int line_width, int blank,
                           frame_list *joined, ocrprep_error *error)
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
            double left = (double)(piece - pieces) * (rule.width - rule.overlap);
            added->place = (float)fmin((left + column_of(piece, i)) / line_width, 1);
        }
        from = seam;
    }
    return OCRPREP_OK;
}
