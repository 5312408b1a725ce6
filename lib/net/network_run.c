/* Runs a network: threads take bands of rows from the schedule until none is left. */
#include "net/network.h"

#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "net/network_schedule.h"

enum {
    MOST_THREADS = 16, /* the schedule seldom has more bands ready than this */
    MOST_WORK_MEGABYTES = 1024,
};

/* Sizes are in floats. */
typedef struct ring {
    int width, pitch;
    size_t image_size, row_size;
    size_t start; /* in the work memory */
} ring;

typedef struct run {
    const network *net;
    const network_job *job;
    ring rings[WEIGHTS_MOST_MAPS];
    float *memory; /* a row of zeros, the rings, then each thread's scratch */
    size_t zeros_size, scratch_start;

    pthread_mutex_t lock; /* guards the plan's progress */
    pthread_cond_t band_finished;
    schedule plan;
} run;

static void lay_out_rings(run *r)
{
    const network_recipe *recipe = &r->net->recipe;
    for (int i = 0; i < recipe->count; i++) {
        ring *map = &r->rings[i];
        map->width = r->job->width >> recipe->maps[i].halvings;
        map->pitch = i ? conv_pitch(r->net->kernels, recipe->maps[i].channels) : r->job->channels;
        map->image_size = conv_padded_width(map->width) * map->pitch;
        map->row_size = conv_aligned(map->image_size * r->job->images);
        r->zeros_size = MAX(r->zeros_size, map->row_size);
    }
    r->scratch_start = r->zeros_size;
    for (int i = 0; i < recipe->count; i++) {
        r->rings[i].start = r->scratch_start;
        r->scratch_start += r->rings[i].row_size * r->plan.steps[i].ring_rows;
    }
}

/* Pixel 0 of the first image. */
static float *ring_row(const run *r, int map, int y)
{
    const ring *rows = &r->rings[map];
    return r->memory + rows->start + y % r->plan.steps[map].ring_rows * rows->row_size + rows->pitch;
}

static void find_rows(const run *r, const band_input *input, int band, const float **rows)
{
    for (int i = 0; i < input->count; i++) {
        int y = band * input->advance + input->first + i;
        bool inside = y >= 0 && y < r->plan.steps[input->map].height;
        rows[i] = inside ? ring_row(r, input->map, y) : r->memory + r->rings[input->map].pitch;
    }
}

static conv_band find_band(const run *r, band_id id)
{
    const schedule_step *step = &r->plan.steps[id.step];
    conv_band band = {
        .width = r->rings[id.step].width,
        .images = r->job->images,
        .in_step = r->rings[step->inputs[0].map].image_size,
        .out_step = r->rings[id.step].image_size,
    };
    for (int i = 0; i < step->input_count; i++)
        find_rows(r, &step->inputs[i], id.band, i ? band.residual : band.in);
    for (int y = 0; y < CONV_BAND; y++)
        band.out[y] = ring_row(r, id.step, id.band * CONV_BAND + y);
    return band;
}

static void clear_padding(const ring *map, float *row)
{
    size_t used = (size_t)map->width * map->pitch;
    memset(row - map->pitch, 0, map->pitch * sizeof *row);
    memset(row + used, 0, (map->image_size - map->pitch - used) * sizeof *row);
}

static void make_band(const run *r, band_id id, float *scratch)
{
    const network *net = r->net;
    const ring *map = &r->rings[id.step];
    map_kind kind = net->recipe.maps[id.step].kind;
    conv_band band = find_band(r, id);
    if (kind == MAP_CONVOLUTION) {
        bool grey = id.step == 1 && r->job->channels == 1;
        net->kernels->convolve(grey ? &net->grey_layer : &net->layers[id.step], &band, scratch);
    }
    for (int image = 0; image < band.images; image++) {
        for (int y = 0; y < CONV_BAND; y++) {
            float *row = band.out[y] + image * band.out_step;
            if (kind == MAP_PICTURE)
                r->job->read_row(r->job->context, image, id.band * CONV_BAND + y, row);
            else if (kind == MAP_UPSAMPLE_ADD)
                net->kernels->upsample_add(band.in[y / 2] + image * band.in_step,
                                           band.residual[y] + image * band.out_step, row, map->width, map->pitch);
            clear_padding(map, row);
        }
    }
}

static void deliver_band(const run *r, int band)
{
    int result = r->net->recipe.count - 1;
    const ring *map = &r->rings[result];
    int end = MIN((band + 1) * CONV_BAND, r->plan.steps[result].height);
    for (int y = band * CONV_BAND; y < end; y++) {
        for (int image = 0; image < r->job->images; image++)
            r->job->write_row(r->job->context, image, y, ring_row(r, result, y) + image * map->image_size, map->pitch);
    }
}

/* One worker can finish the job alone, so it does not matter how many the pool starts, or when. */
static ocrprep_status work(void *context, size_t worker, ocrprep_error *error)
{
    (void)error;
    run *r = context;
    float *scratch = r->memory + r->scratch_start + worker * r->net->scratch_size;
    pthread_mutex_lock(&r->lock);
    while (r->plan.waiting) {
        band_id id;
        if (!schedule_start(&r->plan, &id)) {
            pthread_cond_wait(&r->band_finished, &r->lock);
            continue;
        }
        pthread_mutex_unlock(&r->lock);
        if (id.step < r->net->recipe.count)
            make_band(r, id, scratch);
        else
            deliver_band(r, id.band);
        pthread_mutex_lock(&r->lock);
        schedule_finish(&r->plan, id);
        pthread_cond_broadcast(&r->band_finished);
    }
    pthread_mutex_unlock(&r->lock);
    return OCRPREP_OK;
}

ocrprep_status network_run(const network *net, const network_job *job, thread_pool *pool, work_store *store,
                           ocrprep_error *error)
{
    int threads = pool ? MIN(thread_pool_size(pool), MOST_THREADS) : 1;
    run r = {.net = net, .job = job, .lock = PTHREAD_MUTEX_INITIALIZER, .band_finished = PTHREAD_COND_INITIALIZER};
    schedule_init(&r.plan, &net->recipe, job->height, threads);
    lay_out_rings(&r);

    size_t size = r.scratch_start + threads * net->scratch_size;
    size_t megabytes = size * sizeof(float) >> 20;
    if (megabytes > MOST_WORK_MEGABYTES)
        return FAIL(error, OCRPREP_TOO_LARGE, "the network needs %zu MB for %d x %d pixels; the limit is %d MB",
                    megabytes, job->width, job->height, MOST_WORK_MEGABYTES);
    work_block *block = work_store_take(store, size);
    if (!block)
        return FAIL_MEMORY(error);
    r.memory = memset(block->floats, 0, r.zeros_size * sizeof(float));
    ocrprep_status status = parallel_for(pool, threads, work, &r, error);
    work_store_return(store, block);
    return status;
}
