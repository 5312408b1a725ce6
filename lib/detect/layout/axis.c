#include "detect/layout/axis.h"

#include <math.h>

#define LONGEST_STRETCH 30 /* beyond which a shape's vote weighs no more */

static int degree_of(ocrprep_point axis)
{
    return ((int)lrintf(atan2f(axis.y, axis.x) * HALF_TURN / (float)M_PI) % HALF_TURN + HALF_TURN) % HALF_TURN;
}

void axis_votes_add(axis_votes *votes, ocrprep_point along, float stretch)
{
    axis_vote *vote = &votes->by_degree[degree_of(along)];
    double weight = pow(fmin(stretch, LONGEST_STRETCH), 2);
    vote->x += weight * (along.x * along.x - along.y * along.y);
    vote->y += weight * 2 * along.x * along.y;
    vote->weight += weight;
}

static axis_vote sum_around(const axis_votes *votes, int degree)
{
    axis_vote sum = {0};
    for (int near = degree - AXIS_SPREAD; near <= degree + AXIS_SPREAD; near++) {
        const axis_vote *vote = &votes->by_degree[(near + HALF_TURN) % HALF_TURN];
        sum = (axis_vote){sum.x + vote->x, sum.y + vote->y, sum.weight + vote->weight};
    }
    return sum;
}

float axis_votes_for(const axis_votes *votes, ocrprep_point axis)
{
    return (float)sum_around(votes, degree_of(axis)).weight;
}

/* Its own votes count twice, so that it lies on one direction and not between two. */
static int heaviest_degree(const axis_votes *votes)
{
    int heaviest = 0;
    double most = 0;
    for (int degree = 0; degree < HALF_TURN; degree++) {
        double own = votes->by_degree[degree].weight, weight = own > 0 ? own + sum_around(votes, degree).weight : 0;
        if (weight > most) {
            most = weight;
            heaviest = degree;
        }
    }
    return heaviest;
}

float axis_votes_take(axis_votes *votes, ocrprep_point *axis)
{
    int degree = heaviest_degree(votes);
    axis_vote sum = sum_around(votes, degree);
    for (int near = degree - AXIS_SPREAD; near <= degree + AXIS_SPREAD; near++)
        votes->by_degree[(near + HALF_TURN) % HALF_TURN] = (axis_vote){0};

    double angle = atan2(sum.y, sum.x) / 2, level = rint(angle / M_PI_2) * M_PI_2;
    /* A slope that the shapes are too few or too short to prove is no slope. */
    if (fabs(angle - level) * HALF_TURN / M_PI < 1.5 * AXIS_DOUBT / sqrt(fmax(sum.weight, 16)))
        angle = level;
    *axis = (ocrprep_point){cos(angle), sin(angle)};
    return (float)sum.weight;
}
