#include <math.h>

#include "image/warp.h"

static bool is_finite(const homography *matrix)
{
    for (int i = 0; i < 9; i++)
        if (!isfinite(matrix->m[i]))
            return false;
    return true;
}

bool homography_invert(const homography *matrix, homography *inverse)
{
    const double *m = matrix->m;
    homography result;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const int r1 = (row + 1) % 3 * 3, r2 = (row + 2) % 3 * 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
            result.m[3 * column + row] = m[r1 + c1] * m[r2 + c2] - m[r1 + c2] * m[r2 + c1];
        }
    }
    const double terms[3] = {m[0] * result.m[0], m[1] * result.m[3], m[2] * result.m[6]};
    const double determinant = terms[0] + terms[1] + terms[2];
    /* A determinant that is only the terms' rounding error counts as none. */
    if (!(fabs(determinant) > 1e-14 * (fabs(terms[0]) + fabs(terms[1]) + fabs(terms[2]))))
        return false;
    for (int i = 0; i < 9; i++)
        result.m[i] /= determinant;
    if (!is_finite(&result))
        return false;
    *inverse = result;
    return true;
}

homography homography_then(const homography *first, const homography *second)
{
    homography product = {{0}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int k = 0; k < 3; k++)
                product.m[3 * row + column] += second->m[3 * row + k] * first->m[3 * k + column];
    return product;
}

bool homography_from_rectangle(double width, double height, const ocrprep_point corners[4], homography *matrix)
{
    double x[4], y[4];
    for (int i = 0; i < 4; i++) {
        x[i] = corners[i].x;
        y[i] = corners[i].y;
    }
    /* The unit square's map. The last row, (g, h, 1), comes from how far the quad is from a parallelogram. */
    const double skew_x = x[0] - x[1] + x[2] - x[3], skew_y = y[0] - y[1] + y[2] - y[3];
    const double x1 = x[1] - x[2], y1 = y[1] - y[2], x3 = x[3] - x[2], y3 = y[3] - y[2], cross = x1 * y3 - x3 * y1;
    const double g = (skew_x * y3 - x3 * skew_y) / cross, h = (x1 * skew_y - skew_x * y1) / cross;
    *matrix = (homography){{(x[1] - x[0] + g * x[1]) / width, (x[3] - x[0] + h * x[3]) / height, x[0],
                            (y[1] - y[0] + g * y[1]) / width, (y[3] - y[0] + h * y[3]) / height, y[0], g / width,
                            h / height, 1}};
    homography inverse;
    return homography_invert(matrix, &inverse);
}

bool homography_from_points(const ocrprep_point from[4], const ocrprep_point to[4], homography *matrix)
{
    homography square_to_first, first_to_square, square_to_second;
    if (!homography_from_rectangle(1, 1, from, &square_to_first) ||
        !homography_from_rectangle(1, 1, to, &square_to_second) ||
        !homography_invert(&square_to_first, &first_to_square))
        return false;
    *matrix = homography_then(&first_to_square, &square_to_second);
    const double scale = matrix->m[8];
    for (int i = 0; i < 9 && scale != 0; i++)
        matrix->m[i] /= scale;
    return is_finite(matrix);
}
