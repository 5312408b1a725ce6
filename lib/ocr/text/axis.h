/* The way that text runs, before it is known which end it starts at. */
#ifndef OCR_TEXT_AXIS_H
#define OCR_TEXT_AXIS_H

#include <math.h>

#include "ocrprep/core.h"

#define AXIS_DOUBT 25.0f /* degrees by which a kernel's axis may be off, times its stretch */

/* A sum of doubled angles, so that opposite directions agree. Start with {0}. */
typedef struct axis_vote {
    double x, y, weight;
} axis_vote;

/* `stretch` is length over thickness: the longest shapes have most of the say. */
static inline void axis_vote_add(axis_vote *vote, ocrprep_point along, float stretch)
{
    double weight = pow(fmin(stretch, 30), 2);
    vote->x += weight * (along.x * along.x - along.y * along.y);
    vote->y += weight * 2 * along.x * along.y;
    vote->weight += weight;
}

static inline ocrprep_point axis_vote_result(const axis_vote *vote)
{
    double angle = atan2(vote->y, vote->x) / 2, level = rint(angle / M_PI_2) * M_PI_2;
    /* A slope that the shapes are too few or too short to prove is no slope. */
    if (fabs(angle - level) * 180 / M_PI < 1.5 * AXIS_DOUBT / sqrt(fmax(hypot(vote->x, vote->y), 16)))
        angle = level;
    return (ocrprep_point){cos(angle), sin(angle)};
}

/* Of the axis's two directions, the one that reads rightwards; near the vertical, downwards. */
static inline ocrprep_point rightwards(ocrprep_point axis)
{
    return axis.x + 0.2f * axis.y > 0 ? axis : (ocrprep_point){-axis.x, -axis.y};
}

#endif
