/* Turns a clean box to the line on which its letters stand. Ascenders and tails tilt a short word's blob by a degree
 * or two, but not its baseline. */
#include "detect/passes/passes.h"

#include <math.h>

#include "core/error.h"
#include "detect/ink/box_ink.h"

/* In text heights. */
#define VISIBLE_DRIFT 0.07f  /* of a baseline, from one end of its box to the other */
#define FIRST_TOLERANCE 0.1f /* within which a letter lies on a line that is only guessed */
#define TOLERANCE 0.05f      /* and on one that has been fitted */
#define LEAST_SPREAD 0.7     /* the standard deviation of the letters' places along the line */
#define GUESS_STEP 0.1       /* between the level lines from which fitting starts */

#define LEAST_SHARE 0.7f /* of the letters, that must lie on the line */
#define GUESSES 5
#define ROUNDS 3
#define LEAST_LETTERS 4

/* v = offset + slope * u, through the letters' feet or their heads. */
typedef struct edge_line {
    double offset, slope;
    int count; /* of the letters that lie on it */
} edge_line;

typedef struct letter_row {
    const ink_marks *marks;
    float height;
    bool feet;
} letter_row;

static bool is_letter(const letter_row *row, size_t i)
{
    return row->marks->items[i].own && mark_height(&row->marks->items[i]) >= LETTER * row->height;
}

static float edge_of(const letter_row *row, size_t i)
{
    return row->feet ? row->marks->items[i].area.bottom : row->marks->items[i].area.top;
}

/* A least-squares line through the letters that lie within `tolerance` of the last one. */
static edge_line refit(const letter_row *row, edge_line line, float tolerance)
{
    double count = 0, u = 0, v = 0, uu = 0, uv = 0;
    for (size_t i = 0; i < row->marks->count; i++) {
        double along = mark_centre(&row->marks->items[i]).x, edge = edge_of(row, i);
        if (!is_letter(row, i) || fabs(edge - line.offset - line.slope * along) > tolerance)
            continue;
        count++;
        u += along;
        v += edge;
        uu += along * along;
        uv += along * edge;
    }
    double spread = count * uu - u * u;
    if (count < LEAST_LETTERS || spread < pow(count * LEAST_SPREAD * row->height, 2))
        return (edge_line){0};
    double slope = (count * uv - u * v) / spread;
    return (edge_line){(v - slope * u) / count, slope, (int)count};
}

static edge_line fit_edge(const letter_row *row)
{
    edge_line best = {0};
    /* Lines at several heights are tried, since tails and ascenders make lines of their own. */
    for (int step = 1; step <= GUESSES; step++) {
        edge_line line = {.offset = (row->feet ? GUESS_STEP : -GUESS_STEP) * step * row->height};
        for (int round = 0; round < ROUNDS && (round == 0 || line.count > 0); round++)
            line = refit(row, line, (round == 0 ? FIRST_TOLERANCE : TOLERANCE) * row->height);
        if (line.count > best.count)
            best = line;
    }
    return best;
}

/* v over u; 0 if the box's own marks stand on no line. */
static float baseline_slope(const ink_marks *marks, float height)
{
    const letter_row by_feet = {marks, height, true}, by_heads = {marks, height, false};
    int letters = 0;
    for (size_t i = 0; i < marks->count; i++)
        letters += is_letter(&by_feet, i);
    edge_line feet = fit_edge(&by_feet);
    edge_line heads = fit_edge(&by_heads);
    edge_line best = feet.count >= heads.count ? feet : heads;
    return best.count >= LEAST_SHARE * letters ? best.slope : 0;
}

static ocrprep_status read_again_if_sloped(void *context, size_t index, ocrprep_error *error)
{
    const text_page *page = context;
    const text_box *text = &page->boxes.items[index];
    if (!text->is_clean || text->is_level)
        return OCRPREP_OK;
    float slope = baseline_slope(&text->ink->marks, text->height);
    if (fabsf(slope) * text->box.length <= VISIBLE_DRIFT * text->height)
        return OCRPREP_OK;
    oriented_box frame = {.axis = text->box.axis};
    return box_ink_read(page, text, box_to_page(&frame, cosf(atanf(slope)), sinf(atanf(slope))), error);
}

ocrprep_status follow_baselines(text_page *page, ocrprep_error *error)
{
    TRY(parallel_for(page->pool, page->boxes.count, read_again_if_sloped, page, error));
    for (size_t i = 0; i < page->boxes.count; i++)
        if (page->boxes.items[i].ink)
            box_ink_apply(&page->boxes.items[i]);
    return OCRPREP_OK;
}
