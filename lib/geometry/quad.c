#include "geometry/quad.h"

#include "geometry/measure.h"
#include "ocrprep/page.h"

#include <math.h>
#include <string.h>

/* Two sides are equally near horizontal if their cosines differ by less than this: 4 degrees either side of 45. */
#define DIAGONAL_TIE 0.1

bool quad_is_convex(const ocrprep_point quad[4])
{
    bool clockwise = false, counter = false;
    for (int i = 0; i < 4; i++) {
        double turn = point_turn(quad[i], quad[(i + 1) % 4], quad[(i + 2) % 4]);
        clockwise |= turn > 0;
        counter |= turn < 0;
    }
    return clockwise != counter;
}

void quad_start_at(ocrprep_point quad[4], int first)
{
    ocrprep_point before[4];
    memcpy(before, quad, sizeof before);
    for (int i = 0; i < 4; i++)
        quad[i] = before[(first + i) % 4];
}

static void swap(ocrprep_point *a, ocrprep_point *b)
{
    ocrprep_point held = *a;
    *a = *b;
    *b = held;
}

/* Stable. */
static void sort_corners(ocrprep_point quad[4], double keys[4])
{
    for (int i = 1; i < 4; i++)
        for (int j = i; j > 0 && keys[j] < keys[j - 1]; j--) {
            double key = keys[j];
            keys[j] = keys[j - 1];
            keys[j - 1] = key;
            swap(&quad[j], &quad[j - 1]);
        }
}

void quad_order_upright(ocrprep_point quad[4])
{
    double x = 0, y = 0, angles[4];
    for (int i = 0; i < 4; i++) {
        x += quad[i].x / 4.0;
        y += quad[i].y / 4.0;
    }
    for (int i = 0; i < 4; i++)
        angles[i] = atan2(quad[i].y - y, quad[i].x - x);
    sort_corners(quad, angles);

    /* A side and the one opposite are judged together, so that a slanted end does not decide. */
    double lengths[4], cosines[4];
    int best = 0;
    for (int i = 0; i < 4; i++) {
        ocrprep_point a = quad[i], b = quad[(i + 1) % 4], c = quad[(i + 2) % 4], d = quad[(i + 3) % 4];
        double dx = (double)b.x - a.x + c.x - d.x, dy = (double)b.y - a.y + c.y - d.y;
        lengths[i] = hypot(dx, dy);
        cosines[i] = lengths[i] > 0 ? dx / lengths[i] : 0;
        if (cosines[i] > cosines[best])
            best = i;
    }
    int rival = cosines[(best + 1) % 4] > cosines[(best + 3) % 4] ? (best + 1) % 4 : (best + 3) % 4;
    if (cosines[best] - cosines[rival] < DIAGONAL_TIE && lengths[rival] > lengths[best])
        best = rival;
    quad_start_at(quad, best);
}

void quad_order_by_x(ocrprep_point quad[4])
{
    sort_corners(quad, (double[]){quad[0].x, quad[1].x, quad[2].x, quad[3].x});
    if (quad[1].y < quad[0].y)
        swap(&quad[0], &quad[1]);
    if (quad[3].y < quad[2].y)
        swap(&quad[2], &quad[3]);
    memcpy(quad, (ocrprep_point[]){quad[0], quad[2], quad[3], quad[1]}, 4 * sizeof *quad);
}

void quad_order_by_diagonal(ocrprep_point quad[4])
{
    double sums[4];
    for (int i = 0; i < 4; i++)
        sums[i] = (double)quad[i].x + quad[i].y;
    sort_corners(quad, sums);
    if (sums[2] == sums[3]) /* of equal sums the first wins, at this end too */
        swap(&quad[2], &quad[3]);
    if (quad[2].y - quad[2].x < quad[1].y - quad[1].x)
        swap(&quad[1], &quad[2]);
    swap(&quad[2], &quad[3]);
}

void ocrprep_order_corners(ocrprep_point corners[4])
{
    if (!quad_is_convex(corners) || polygon_signed_area(corners, 4) < 0)
        quad_order_upright(corners);
}
