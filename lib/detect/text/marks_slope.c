/* Ascenders and tails tilt a short word's kernel by a degree or two. Most letters stand on one line, and that does not.
 */
#include "detect/text/marks.h"

#include <math.h>

#define ROUNDS 3
#define LEAST_LETTERS 4

/* v = offset + slope * u, through the letters' feet or their heads. */
typedef struct edge_line {
    double offset, slope;
    int count; /* of the letters that lie on it */
} edge_line;

typedef struct letter_row {
    const ink_marks *marks;
    const bool *chosen;
    float height;
    bool feet;
} letter_row;

static bool is_letter(const letter_row *row, size_t i)
{
    return row->chosen[i] && mark_height(&row->marks->items[i]) >= 0.35f * row->height;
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
    if (count < LEAST_LETTERS || spread < pow(count * 0.7 * row->height, 2))
        return (edge_line){0};
    double slope = (count * uv - u * v) / spread;
    return (edge_line){(v - slope * u) / count, slope, (int)count};
}

static edge_line fit_edge(const letter_row *row)
{
    edge_line best = {0};
    /* Lines at several heights are tried, since tails and ascenders make lines of their own. */
    for (int step = 1; step <= 5; step++) {
        edge_line line = {.offset = (row->feet ? 0.1 : -0.1) * step * row->height};
        for (int round = 0; round < ROUNDS && (round == 0 || line.count > 0); round++)
            line = refit(row, line, (round == 0 ? 0.1f : 0.05f) * row->height);
        if (line.count > best.count)
            best = line;
    }
    return best;
}

float marks_slope(const ink_marks *marks, const bool *chosen, float height)
{
    const letter_row by_feet = {marks, chosen, height, true}, by_heads = {marks, chosen, height, false};
    int letters = 0;
    for (size_t i = 0; i < marks->count; i++)
        letters += is_letter(&by_feet, i);
    edge_line feet = fit_edge(&by_feet);
    edge_line heads = fit_edge(&by_heads);
    edge_line best = feet.count >= heads.count ? feet : heads;
    return best.count >= 0.7f * letters ? best.slope : 0;
}
