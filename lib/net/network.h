/* A network from the weights file, laid out for one level of kernels. */
#ifndef NET_NETWORK_H
#define NET_NETWORK_H

#include "core/threads.h"
#include "kernels/conv.h"
#include "net/network_memory.h"
#include "net/weights.h"

/* A picture whose sides are multiples of this suits every network. */
enum { NETWORK_SIDE_STEP = 1 << WEIGHTS_MOST_HALVINGS };

typedef struct network {
    const conv_kernels *kernels;
    network_recipe recipe;
    conv_layer layers[WEIGHTS_MOST_MAPS]; /* by the map that each makes */
    conv_layer grey_layer;                /* makes map 1 from one channel that stands for all */
    size_t scratch_size;                  /* floats, for each thread */
    size_t stored_size;                   /* floats in `weights`; room to decode one layer follows them */
    work_block *weights;
} network;

/* Call network_release() after a failure too. */
ocrprep_status network_allocate(network *net, const network_recipe *recipe, const conv_kernels *kernels,
                                ocrprep_error *error);
/* Lays out the weights, after which the file is not needed. `gains`, if not NULL, multiplies the result's channels. */
void network_load(network *net, const float *gains);
void network_release(network *net);

/* Of a weights file and the arithmetic, which is the same on every level. */
uint64_t network_fingerprint(const uint8_t *bytes, size_t size);

/* Pictures of one size, which are read and answered a row at a time, in any order and on any thread. */
typedef struct network_job {
    int width, height;
    int channels; /* the network's own, or 1 */
    int images;
    void *context;
    /* Fills in width x channels floats. */
    void (*read_row)(void *context, int image, int y, float *row);
    /* Takes a row of the result, whose pixels are `pitch` floats apart. */
    void (*write_row)(void *context, int image, int y, const float *row, int pitch);
} network_job;

/* The result is the same for any pool, and for any grouping of pictures into jobs. */
ocrprep_status network_run(const network *net, const network_job *job, thread_pool *pool, work_store *store,
                           ocrprep_error *error);

#endif
