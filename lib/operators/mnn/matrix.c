/* The public float matrices, worked out in double. */
#include <math.h>

#include "core/error.h"
#include "image/warp.h"
#include "ocrprep/image_process.h"

homography homography_of(ocrprep_matrix matrix)
{
    homography wide;
    for (int i = 0; i < 9; i++)
        wide.m[i] = matrix.m[i];
    return wide;
}

static ocrprep_matrix narrowed(homography wide)
{
    ocrprep_matrix matrix;
    for (int i = 0; i < 9; i++)
        matrix.m[i] = (float)wide.m[i];
    return matrix;
}

/* The linear map (a b; c d), about a point that stays put. */
static ocrprep_matrix about(ocrprep_point centre, double a, double b, double c, double d)
{
    const double x = centre.x, y = centre.y;
    return narrowed((homography){{a, b, x - a * x - b * y, c, d, y - c * x - d * y, 0, 0, 1}});
}

ocrprep_matrix ocrprep_matrix_translate(float dx, float dy)
{
    return (ocrprep_matrix){{1, 0, dx, 0, 1, dy, 0, 0, 1}};
}

ocrprep_matrix ocrprep_matrix_scale(float x, float y, ocrprep_point centre)
{
    return about(centre, x, 0, 0, y);
}

/* So that a quarter turn lands exactly on pixels, and loses no edge row to a hard border. */
static double snapped(double value)
{
    return fabs(value) < 1e-12 ? 0 : value;
}

ocrprep_matrix ocrprep_matrix_rotate(float degrees, ocrprep_point centre)
{
    const double angle = degrees * M_PI / 180, sine = snapped(sin(angle)), cosine = snapped(cos(angle));
    return about(centre, cosine, -sine, sine, cosine);
}

ocrprep_matrix ocrprep_matrix_resize(int source_width, int source_height, int width, int height)
{
    const ocrprep_point outer_corner = {-0.5F, -0.5F};
    return about(outer_corner, (double)source_width / width, 0, 0, (double)source_height / height);
}

ocrprep_matrix ocrprep_matrix_then(ocrprep_matrix first, ocrprep_matrix second)
{
    const homography wide_first = homography_of(first), wide_second = homography_of(second);
    return narrowed(homography_then(&wide_first, &wide_second));
}

ocrprep_status ocrprep_matrix_invert(ocrprep_matrix matrix, ocrprep_matrix *inverse, ocrprep_error *error)
{
    homography wide = homography_of(matrix);
    if (!homography_invert(&wide, &wide))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the matrix has no inverse");
    *inverse = narrowed(wide);
    return OCRPREP_OK;
}

/* Takes (0, 0), (1, 0) and (0, 1) to the points, of which any that are missing are filled in without distortion. */
static homography basis_of(const ocrprep_point *points, int count)
{
    const double x = points[0].x, y = points[0].y;
    const double ax = count > 1 ? points[1].x - x : 1, ay = count > 1 ? points[1].y - y : 0;
    const double bx = count > 2 ? points[2].x - x : -ay, by = count > 2 ? points[2].y - y : ax;
    return (homography){{ax, bx, x, ay, by, y, 0, 0, 1}};
}

static bool affine_from_points(const ocrprep_point *from, const ocrprep_point *to, int count, homography *matrix)
{
    homography first = basis_of(from, count), second = basis_of(to, count);
    if (!homography_invert(&first, &first))
        return false;
    *matrix = homography_then(&first, &second);
    return homography_invert(&second, &second);
}

ocrprep_status ocrprep_matrix_from_points(const ocrprep_point *from, const ocrprep_point *to, int count,
                                          ocrprep_matrix *matrix, ocrprep_error *error)
{
    if (count < 1 || count > 4)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a matrix is made from 1 to 4 points, not %d", count);
    homography wide;
    if (!(count == 4 ? homography_from_points(from, to, &wide) : affine_from_points(from, to, count, &wide)))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the points give no matrix: two coincide, or three lie on a line");
    *matrix = narrowed(wide);
    return OCRPREP_OK;
}
