/* Text around a seal turns back on itself, which no polynomial follows. A circle does. */
#include "detect/blobs/arc.h"

#include <math.h>

#define SECTORS 180
#define LEAST_TURN (0.7 * M_PI)
#define LEAST_RADIUS 2   /* in text heights */
#define MOST_SCATTER 2.0 /* about the circle, relative to a clean band's */
#define STEPS 31

typedef struct arc {
    ocrprep_point centre;
    double radius;
    double start, turn; /* radians, clockwise */
    double scatter;     /* the pixels' mean square distance from it */
} arc;

/* The least-squares solution of x^2 + y^2 = 2ax + 2by + c, about the blob's centre. */
static arc fit_circle(const text_blob *blob)
{
    double xx = 0, xy = 0, yy = 0, xr = 0, yr = 0;
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        for (int column = run->first; column <= run->last; column++) {
            double x = column + 0.5 - blob->centre.x, y = run->y + 0.5 - blob->centre.y;
            xx += x * x;
            xy += x * y;
            yy += y * y;
            xr += x * (x * x + y * y);
            yr += y * (x * x + y * y);
        }
    }
    double determinant = fmax(2 * (xx * yy - xy * xy), 1);
    double a = (xr * yy - yr * xy) / determinant, b = (yr * xx - xr * xy) / determinant;
    return (arc){{blob->centre.x + a, blob->centre.y + b}, sqrt(a * a + b * b + (xx + yy) / blob->area)};
}

/* A blob is connected, so it covers one run of the circle's sectors. A whole ring has no start, and gets no turn. */
static void measure_arc(const text_blob *blob, arc *circle)
{
    bool covered[SECTORS] = {0};
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        for (int column = run->first; column <= run->last; column++) {
            float x = column + 0.5f - circle->centre.x, y = run->y + 0.5f - circle->centre.y;
            circle->scatter += pow(sqrtf(x * x + y * y) - circle->radius, 2) / blob->area;
            covered[(int)((atan2f(y, x) / (2 * M_PI) + 1) * SECTORS) % SECTORS] = true;
        }
    }
    int widest = 0;
    for (int sector = 0, gap = 0; sector < 2 * SECTORS; sector++) {
        gap = covered[sector % SECTORS] ? 0 : gap + 1;
        if (gap > widest) {
            widest = gap;
            circle->start = (sector + 1) * 2 * M_PI / SECTORS;
            circle->turn = (SECTORS - gap) * 2 * M_PI / SECTORS;
        }
    }
}

ocrprep_status blob_arc(const text_blob *blob, ocrprep_point axis, double expand, polygon *band, ocrprep_error *error)
{
    arc circle = fit_circle(blob);
    measure_arc(blob, &circle);
    if (circle.turn < LEAST_TURN)
        return OCRPREP_OK;
    float length = circle.turn * circle.radius, thickness = blob->area / length;
    float growth = blob_growth(blob, length, expand), height = thickness + 2 * growth;
    if (circle.radius < LEAST_RADIUS * height || circle.scatter > MOST_SCATTER * thickness * thickness / 12)
        return OCRPREP_OK;

    double middle = circle.start + circle.turn / 2, turn = fmin(circle.turn + 2 * growth / circle.radius, 2 * M_PI);
    /* At its middle, the band runs the way of the axis: clockwise, with its top outwards, or the reverse. */
    int way = dot(axis, (ocrprep_point){-sin(middle), cos(middle)}) > 0 ? 1 : -1;
    ocrprep_point points[2 * (STEPS + 1)];
    for (int i = 0; i <= STEPS; i++) {
        double angle = middle + way * turn * ((double)i / STEPS - 0.5);
        oriented_box spoke = {circle.centre, {cos(angle), sin(angle)}};
        points[i] = box_to_page(&spoke, circle.radius + way * height / 2, 0);
        points[2 * STEPS + 1 - i] = box_to_page(&spoke, circle.radius - way * height / 2, 0);
    }
    return polygon_set(band, points, 2 * (size_t)(STEPS + 1), error);
}
