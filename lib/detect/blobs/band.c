/* Curved text. A polynomial through the blob, in the frame of its box, is the text's centre line. */
#include "detect/blobs/band.h"

#include <math.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/blobs/arc.h"

#define TERMS 5         /* a quartic follows an arc of 150 degrees, and an S */
#define LEAST_LENGTH 4  /* in text heights: a shorter blob's bend is the shape of its letters */
#define LEAST_BEND 0.6f /* how far the centre line must stray from straight, in text heights */
#define LONG_LINE 10    /* text heights, from which the letters even out, so that a gentler bend is the line's own */
#define GENTLE_BEND 0.25f
#define MOST_SCATTER 1.5 /* about the curve, relative to a clean band's; more means two lines have run together */
#define STRAIGHT 1.2f    /* a blob whose box is no more than this many mean thicknesses high has no bend to look for */
#define DEEP_BOW 0.3f    /* the height, over its length, of the box of an arc of about 130 degrees */
#define MOST_STEPS 32

/* v of u, where u runs from -1 to 1 over the box's length. */
typedef struct curve {
    double terms[TERMS];
    double scatter; /* the pixels' mean square distance from it, along v */
} curve;

static double curve_at(const curve *line, double u)
{
    double v = 0;
    for (int i = TERMS - 1; i >= 0; i--)
        v = v * u + line->terms[i];
    return v;
}

/* Solves the normal equations, whose last column is the right-hand side. They are positive definite. */
static void solve(double rows[TERMS][TERMS + 1], double terms[TERMS])
{
    for (int pivot = 0; pivot < TERMS; pivot++) {
        for (int row = 0; row < TERMS; row++) {
            double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column <= TERMS; column++)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    for (int i = 0; i < TERMS; i++)
        terms[i] = rows[i][TERMS] / rows[i][i];
}

static curve fit_curve(const text_blob *blob, const oriented_box *box)
{
    double powers[2 * TERMS - 1] = {0}, products[TERMS] = {0}, squares = 0;
    for (const span *run = blob->pixels.items; run < blob->pixels.items + blob->pixels.count; run++) {
        for (int x = run->first; x <= run->last; x++) {
            ocrprep_point at = box_from_page(box, (ocrprep_point){x + 0.5f, run->y + 0.5f});
            double power = 1;
            for (int i = 0; i < 2 * TERMS - 1; i++) {
                powers[i] += power;
                if (i < TERMS)
                    products[i] += power * at.y;
                power *= 2 * at.x / box->length;
            }
            squares += at.y * at.y;
        }
    }
    double rows[TERMS][TERMS + 1];
    for (int row = 0; row < TERMS; row++) {
        for (int column = 0; column < TERMS; column++)
            rows[row][column] = powers[row + column];
        rows[row][TERMS] = products[row];
    }
    curve line = {.scatter = squares / blob->area};
    solve(rows, line.terms);
    for (int i = 0; i < TERMS; i++)
        line.scatter -= line.terms[i] * products[i] / blob->area;
    return line;
}

static ocrprep_point point_on(const curve *line, const oriented_box *box, double u)
{
    return box_to_page(box, u * box->length / 2, curve_at(line, u));
}

static float curve_length(const curve *line, const oriented_box *box)
{
    double length = 0;
    for (int i = 0; i < MOST_STEPS; i++)
        length += point_distance(point_on(line, box, 2.0 * i / MOST_STEPS - 1),
                                 point_on(line, box, 2.0 * (i + 1) / MOST_STEPS - 1));
    return length;
}

/* The tips of a blob are ragged, so they are left out. */
static float curve_bend(const curve *line)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 1; i < MOST_STEPS; i++) {
        double v = curve_at(line, 2.0 * i / MOST_STEPS - 1);
        low = fmin(low, v);
        high = fmax(high, v);
    }
    return high - low;
}

ocrprep_status blob_band(const text_blob *blob, const oriented_box *box, double expand, polygon *band,
                         ocrprep_error *error)
{
    float upright_thickness = blob->area / box->length;
    if (box->height < STRAIGHT * upright_thickness || box->length < 2 * TERMS)
        return OCRPREP_OK;
    if (box->height > DEEP_BOW * box->length) {
        TRY(blob_arc(blob, box->axis, expand, band, error));
        if (band->count > 0)
            return OCRPREP_OK;
    }
    curve line = fit_curve(blob, box);
    float length = curve_length(&line, box);
    float growth = blob_growth(blob, length, expand), height = blob->area / length + 2 * growth;
    bool clean = line.scatter < MOST_SCATTER * upright_thickness * upright_thickness / 12;
    float least_bend = length >= LONG_LINE * height ? GENTLE_BEND : LEAST_BEND;
    if (!clean || !(length >= LEAST_LENGTH * height) || curve_bend(&line) < least_bend * height)
        return OCRPREP_OK;

    int steps = CLAMP((int)(length / height) + 1, 6, MOST_STEPS - 1);
    ocrprep_point points[2 * MOST_STEPS];
    for (int i = 0; i <= steps; i++) {
        double u = 2.0 * i / steps - 1;
        /* The direction at a tip is taken a little inside it, where the blob still has its full thickness. */
        double inner = CLAMP(u, -0.9, 0.9);
        ocrprep_point before = point_on(&line, box, inner - 0.05), after = point_on(&line, box, inner + 0.05);
        float distance = point_distance(before, after);
        oriented_box local = {point_on(&line, box, u),
                              {(after.x - before.x) / distance, (after.y - before.y) / distance}};
        float beyond = i == 0 ? -growth : i == steps ? growth : 0;
        points[i] = box_to_page(&local, beyond, -height / 2);
        points[2 * steps + 1 - i] = box_to_page(&local, beyond, height / 2);
    }
    return polygon_set(band, points, 2 * (size_t)steps + 2, error);
}
