/* The order in which a network's bands of rows are computed.
 *
 * Each map is a ring of just enough rows, and a band may start once the rows that it reads
 * are there and the rows that it overwrites have been read. Nothing here locks. */
#ifndef NET_NETWORK_SCHEDULE_H
#define NET_NETWORK_SCHEDULE_H

#include "net/weights.h"

/* Band b of a step reads `count` rows of `map`, from row b * advance + first. */
typedef struct band_input {
    int map, advance, first, count;
} band_input;

/* Step i makes map i. One more step, which makes nothing, takes the result away. */
typedef struct schedule_step {
    int height, bands;
    int ring_rows;
    int last_reader; /* the latest step that reads its map, or 0 */
    bool small;      /* its map is 1/16 of the picture's size, or less */
    int input_count;
    band_input inputs[2]; /* the source, then any map that is added */

    int started;
    int finished;   /* every band before this one is done */
    uint32_t ahead; /* bit i: band `finished + i` is done */
} schedule_step;

typedef struct schedule {
    int count;
    int waiting; /* bands that have not started */
    schedule_step steps[WEIGHTS_MOST_MAPS + 1];
} schedule;

typedef struct band_id {
    int step, band;
} band_id;

/* Plans a picture of `height` rows, with rings that leave room for `threads` to work side by side. */
void schedule_init(schedule *plan, const network_recipe *recipe, int height, int threads);
/* False if no band can start until another finishes, or if none is waiting. */
bool schedule_start(schedule *plan, band_id *band);
void schedule_finish(schedule *plan, band_id band);

#endif
