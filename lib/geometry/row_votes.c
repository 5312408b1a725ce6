/* Each pair of boxes that could share a row votes for all the fans that would put it in one, as in a Hough transform.
 */
#include "geometry/row_votes.h"

#include <math.h>

#include "core/memory.h"

#define MOST_BOXES 300 /* a fuller page has near neighbours, which show its rows */
#define MOST_SLOPE 0.2f
#define TILT_STEP 0.002f
#define SPREAD_STEP 0.01f
enum { TILT_STEPS = 40, SPREAD_STEPS = 20, TILTS = 2 * TILT_STEPS + 1, SPREADS = 2 * SPREAD_STEPS + 1 };

/* In box heights. */
#define LEAST_DISTANCE 6.0f
#define LONG_BOX 8.0f
#define TOLERANCE 0.2f

#define GAIN 1.5f /* times the votes for level rows, which a fan must beat by so many: */
#define MARGIN 4

/* For each spread, how many more votes each tilt has than the one before it. */
typedef int vote_steps[SPREADS][TILTS + 1];

static bool is_long(const read_box *box)
{
    return box->area.right - box->area.left > LONG_BOX * read_box_height(box);
}

static void vote(vote_steps votes, const read_box *left, const read_box *right, float middle, float radius)
{
    float height = MIN(read_box_height(left), read_box_height(right)),
          down = read_box_middle(right) - read_box_middle(left);
    float across = (right->area.left + right->area.right - left->area.left - left->area.right) / 2;
    if (right->area.left < left->area.right || !(across > LEAST_DISTANCE * height) ||
        !(fabsf(down) < MOST_SLOPE * across) || (is_long(left) && is_long(right)))
        return;
    float place = (read_box_middle(left) + down / 2 - middle) / radius, reach = TOLERANCE * height / across / TILT_STEP;
    for (int spread = -SPREAD_STEPS; spread <= SPREAD_STEPS; spread++) {
        float tilt = (down / across - (float)spread * SPREAD_STEP * place) / TILT_STEP + TILT_STEPS;
        float first = MAX(ceilf(tilt - reach), 0), end = MIN(floorf(tilt + reach) + 1, TILTS);
        if (first < end) {
            votes[spread + SPREAD_STEPS][(int)first]++;
            votes[spread + SPREAD_STEPS][(int)end]--;
        }
    }
}

row_fan vote_for_rows(const read_box *boxes, size_t count, float middle, float radius)
{
    row_fan best = {0, 0};
    if (count > MOST_BOXES)
        return best;
    vote_steps votes = {0};
    for (size_t left = 0; left < count; left++)
        for (size_t right = 0; right < count; right++)
            vote(votes, &boxes[left], &boxes[right], middle, radius);
    float most = 0, level = 0;
    for (int spread = -SPREAD_STEPS; spread <= SPREAD_STEPS; spread++) {
        for (int tilt = -TILT_STEPS, sum = 0; tilt <= TILT_STEPS; tilt++) {
            sum += votes[spread + SPREAD_STEPS][tilt + TILT_STEPS];
            /* Pairing each item with the next row's price is nearly as good, so the gentler fan wins a close vote. */
            float merit =
                (float)sum * (1 - 0.1f * fabsf((float)tilt) / TILT_STEPS - 0.05f * fabsf((float)spread) / SPREAD_STEPS);
            if (merit > most) {
                most = merit;
                best = (row_fan){(float)tilt * TILT_STEP, (float)spread * SPREAD_STEP};
            }
            level = spread == 0 && tilt == 0 ? merit : level;
        }
    }
    return most > GAIN * level + MARGIN ? best : (row_fan){0, 0};
}
