/* Four corners, and the rules that put them in the order top left, top right, bottom right, bottom left. */
#ifndef GEOMETRY_QUAD_H
#define GEOMETRY_QUAD_H

#include "ocrprep/core.h"

/* True if the quad has an area and no corner turns against the others. It may run in either direction. */
bool quad_is_convex(const ocrprep_point quad[4]);

/* Our rule, which has no ties and cannot mirror: clockwise round the centre, starting with the side that points most
 * nearly right. Near 45 degrees, where two sides do, the longer one is the top. */
void quad_order_upright(ocrprep_point quad[4]);
/* RapidOCR's rule, and every peer's for a fitted rectangle: the two leftmost corners make the left side. */
void quad_order_by_x(ocrprep_point quad[4]);
/* PaddleOCR 2's rule: the top left has the least x + y, and the bottom right the greatest. */
void quad_order_by_diagonal(ocrprep_point quad[4]);

/* Starts the quad at its corner `first`, in the same direction. */
void quad_start_at(ocrprep_point quad[4], int first);

#endif
