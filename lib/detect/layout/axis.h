/* The axis of text: the way that it runs, before it is known at which end it starts. */
#ifndef DETECT_LAYOUT_AXIS_H
#define DETECT_LAYOUT_AXIS_H

#include <math.h>

#include "ocrprep/core.h"

#define AXIS_DOUBT 25.0f /* divided by a blob's stretch, the degrees by which its axis may be off */
#define AXIS_SPREAD 4    /* degrees within which the lines of one direction lie */
#define HALF_TURN 180

/* A sum of doubled angles, so that opposite directions agree. */
typedef struct axis_vote {
    double x, y, weight;
} axis_vote;

/* A page's text may run several ways, and their mean is none of them. Start with {0}. */
typedef struct axis_votes {
    axis_vote by_degree[HALF_TURN];
} axis_votes;

/* `stretch` is a blob's length over its thickness: the longest shapes weigh most. */
void axis_votes_add(axis_votes *votes, ocrprep_point along, float stretch);
/* The weight of the votes for this direction: the sum of their stretches' squares. */
float axis_votes_for(const axis_votes *votes, ocrprep_point axis);
/* Removes the votes for the heaviest direction, and returns their weight. With no votes, *axis is level. */
float axis_votes_take(axis_votes *votes, ocrprep_point *axis);

/* Whether it runs exactly along the page's rows or its columns. */
static inline bool axis_is_level(ocrprep_point axis)
{
    return fabsf(axis.x * axis.y) < 1e-6f;
}

static inline ocrprep_point quarter_turned(ocrprep_point axis)
{
    return (ocrprep_point){-axis.y, axis.x};
}

/* Of the axis's two directions, the one that reads rightwards; near the vertical, downwards. */
static inline ocrprep_point rightwards(ocrprep_point axis)
{
    return axis.x + 0.2f * axis.y > 0 ? axis : (ocrprep_point){-axis.x, -axis.y};
}

#endif
