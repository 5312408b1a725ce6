/* Times the built-in networks for network.py. Prints the best of several runs, in seconds.
 *
 *   network_driver detect THREADS WIDTH HEIGHT CHANNELS < pixels
 *   network_driver upright THREADS COUNT < floats
 *   network_driver open */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/file.h"
#include "core/memory.h"
#include "net/builtin.h"

enum { REPEATS = 5 };

typedef struct bench {
    builtin *net;
    thread_pool *pool;
    buffer input;
    int sizes[3];
    void *output;
} bench;

static ocrprep_status detect(bench *b, ocrprep_error *error)
{
    int width = b->sizes[0], height = b->sizes[1], channels = b->sizes[2];
    size_t area = (size_t)width * height;
    if (b->input.size != area * channels)
        return FAIL(error, OCRPREP_BAD_DATA, "the input is not of that size");
    int8_t *planes = b->output;
    ocrprep_view image = {(const uint8_t *)b->input.data, width, height, channels, (size_t)width * channels};
    builtin_maps maps = {planes, planes + area, width, planes + 2 * area, (size_t)(width + 3) / 4 * 2};
    return builtin_detect(b->net, b->pool, image, &maps, error);
}

static ocrprep_status upright(bench *b, ocrprep_error *error)
{
    if (b->input.size != sizeof(float) * WINDOW_WIDTH * WINDOW_HEIGHT * b->sizes[0])
        return FAIL(error, OCRPREP_BAD_DATA, "the input is not of that size");
    return builtin_classify(b->net, b->pool, (const float *)b->input.data, b->sizes[0], (logit_lists){{b->output}},
                            error);
}

/* One thread is timed in CPU time, which other programs disturb less. */
static double now(const bench *b)
{
    struct timespec time;
    clock_gettime(b->pool ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static ocrprep_status best_time(bench *b, ocrprep_status (*task)(bench *, ocrprep_error *), double *seconds,
                                ocrprep_error *error)
{
    *seconds = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        double start = now(b);
        TRY(task(b, error));
        *seconds = fmin(*seconds, now(b) - start);
    }
    return OCRPREP_OK;
}

static ocrprep_status measure(bench *b, int argc, char **argv, double *seconds, ocrprep_error *error)
{
    double start = now(b);
    TRY(builtin_open_bytes(builtin_weights, builtin_weights_size, cpu_level_in_use(), &b->net, error));
    *seconds = now(b) - start;
    if (argc == 2 && strcmp(argv[1], "open") == 0)
        return OCRPREP_OK;
    bool detects = argc == 6 && strcmp(argv[1], "detect") == 0;
    if (!detects && !(argc == 4 && strcmp(argv[1], "upright") == 0))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "see the top of network_driver.c for its usage");
    for (int i = 3; i < argc; i++)
        b->sizes[i - 3] = atoi(argv[i]);
    if (atoi(argv[2]) > 1)
        TRY(thread_pool_new(atoi(argv[2]), &b->pool, error));
    TRY(file_read_descriptor(0, SIZE_MAX / 8, &b->input, error));
    b->output = alloc_array(b->input.size, 4);
    if (!b->output)
        return FAIL_MEMORY(error);
    return best_time(b, detects ? detect : upright, seconds, error);
}

int main(int argc, char **argv)
{
    bench b = {0};
    double seconds = 0;
    ocrprep_error error;
    ocrprep_status status = measure(&b, argc, argv, &seconds, &error);
    if (status == OCRPREP_OK)
        printf("%.6f\n", seconds);
    else
        fprintf(stderr, "network_driver: %s\n", error.message);
    free(b.output);
    buffer_free(&b.input);
    thread_pool_free(b.pool);
    builtin_free(b.net);
    return status != OCRPREP_OK;
}
