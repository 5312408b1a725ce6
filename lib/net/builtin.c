#include "net/builtin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "net/network.h"

enum {
    PAGE_FLOATS = 8 << 20, /* holds a page 2048 wide, so that a larger page seldom needs a new block */
};

struct builtin {
    network detector, upright, verifier;
    bool doubled_angle;
    uint64_t fingerprint;
    work_store page_store, window_store; /* apart, or every thread's block would grow to a page's size */
    cpu_level level;
    buffer reader_file;          /* empty if the reader is the compiled-in one */
    reader_net *reader;          /* NULL until it is asked for */
    pthread_mutex_t loader_lock; /* guards `reader` too */
    bool loading;                /* `loader` has not been joined */
    pthread_t loader;
};

static void *load(void *context)
{
    builtin *net = context;
    float steps[DETECTOR_CHANNELS];
    for (int i = 0; i < DETECTOR_CHANNELS; i++)
        steps[i] = i < DETECTOR_LOGITS ? BUILTIN_LOGIT_STEPS : BUILTIN_DIRECTION_STEPS;
    network_load(&net->detector, steps);
    network_load(&net->upright, NULL);
    if (builtin_has_verifier(net))
        network_load(&net->verifier, NULL);
    return NULL;
}

static void await_weights(builtin *net)
{
    pthread_mutex_lock(&net->loader_lock);
    if (net->loading)
        pthread_join(net->loader, NULL);
    net->loading = false;
    pthread_mutex_unlock(&net->loader_lock);
}

/* Does all of opening that can fail. */
static ocrprep_status allocate(const uint8_t *bytes, size_t size, cpu_level level, builtin **net, ocrprep_error *error)
{
    *net = NULL;
    weights_file file;
    TRY(weights_parse(bytes, size, &file, error));
    size_t reader_size = file.reader.count > 0 ? size : 0;
    bool has_detector = file.detector.count > 0;
    if (!has_detector)
        TRY(weights_parse(builtin_weights, builtin_weights_size, &file, error));
    builtin *made = alloc_array(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (builtin){
        .doubled_angle = file.doubled_angle,
        .fingerprint = has_detector ? network_fingerprint(bytes, size)
                                    : network_fingerprint(builtin_weights, builtin_weights_size),
        .level = level,
        .page_store = {.lock = PTHREAD_MUTEX_INITIALIZER, .least_count = PAGE_FLOATS},
        .window_store = {.lock = PTHREAD_MUTEX_INITIALIZER},
        .loader_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (reader_size > 0)
        buffer_add(&made->reader_file, bytes, reader_size);
    ocrprep_status status = buffer_status(&made->reader_file, error);
    if (status == OCRPREP_OK)
        status = network_allocate(&made->detector, &file.detector, conv_kernels_for(level), error);
    if (status == OCRPREP_OK)
        status = network_allocate(&made->upright, &file.upright, conv_kernels_for(level), error);
    if (status == OCRPREP_OK && file.verifier.count > 0)
        status = network_allocate(&made->verifier, &file.verifier, conv_kernels_for(level), error);
    if (status == OCRPREP_OK)
        *net = made;
    else
        builtin_free(made);
    return status;
}

ocrprep_status builtin_open_bytes(const uint8_t *bytes, size_t size, cpu_level level, builtin **net,
                                  ocrprep_error *error)
{
    TRY(allocate(bytes, size, level, net, error));
    load(*net);
    return OCRPREP_OK;
}

/* Laying out the weights takes about as long as decoding the first page, so the two overlap. */
static ocrprep_status open_compiled_in(builtin **net, ocrprep_error *error)
{
    TRY(allocate(builtin_weights, builtin_weights_size, cpu_level_in_use(), net, error));
    (*net)->loading = pthread_create(&(*net)->loader, NULL, load, *net) == 0;
    if (!(*net)->loading)
        load(*net);
    return OCRPREP_OK;
}

ocrprep_status builtin_open(const char *weights_path, builtin **net, ocrprep_error *error)
{
    *net = NULL;
    if (!cpu_cap_is_valid())
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "OCRPREP_CPU must be scalar, avx2, avx512, avx512vnni, avx512vbmi or neon");
    if (!weights_path)
        return open_compiled_in(net, error);
    buffer file = {0};
    ocrprep_status status = file_read(weights_path, WEIGHTS_MOST_BYTES, &file, error);
    if (status == OCRPREP_OK)
        status = builtin_open_bytes((const uint8_t *)file.data, file.size, cpu_level_in_use(), net, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", weights_path);
    buffer_free(&file);
    return status;
}

void builtin_free(builtin *net)
{
    if (!net)
        return;
    await_weights(net);
    network_release(&net->detector);
    network_release(&net->upright);
    network_release(&net->verifier);
    reader_net_free(net->reader);
    buffer_free(&net->reader_file);
    work_store_empty(&net->page_store);
    work_store_empty(&net->window_store);
    free(net);
}

ocrprep_status builtin_reader(builtin *net, reader_net **reader, ocrprep_error *error)
{
    const buffer *file = &net->reader_file;
    ocrprep_status status = OCRPREP_OK;
    pthread_mutex_lock(&net->loader_lock);
    if (!net->reader)
        status = file->size > 0
                     ? reader_net_open((const uint8_t *)file->data, file->size, net->level, &net->reader, error)
                     : reader_net_open(reader_weights, reader_weights_size, net->level, &net->reader, error);
    *reader = net->reader;
    pthread_mutex_unlock(&net->loader_lock);
    return status;
}

uint64_t builtin_fingerprint(const builtin *net)
{
    return net->fingerprint;
}

bool builtin_doubles_angle(const builtin *net)
{
    return net->doubled_angle;
}

bool builtin_has_verifier(const builtin *net)
{
    return net->verifier.recipe.count > 0;
}

/* The detector */

typedef struct detection {
    const conv_kernels *kernels;
    ocrprep_view image;
    int padded_width;
    const builtin_maps *maps;
} detection;

static int padded(int side)
{
    return (side + NETWORK_SIDE_STEP - 1) / NETWORK_SIDE_STEP * NETWORK_SIDE_STEP;
}

/* The last column and row repeat into the padding. */
static void read_image_row(void *context, int index, int y, float *row)
{
    (void)index;
    const detection *d = context;
    int channels = d->image.channels;
    int count = d->image.width * channels;
    d->kernels->normalize(view_row(d->image, MIN(y, d->image.height - 1)), row, count);
    for (int i = count; i < d->padded_width * channels; i++)
        row[i] = row[i - channels];
}

/* Copies `run` bytes from each of the pixels, which are `pitch` apart, until `out` has `size`. */
static inline void join_runs(const int8_t *pixels, int pitch, int run, int8_t *out, int size)
{
    for (; size >= run; size -= run, pixels += pitch, out += run)
        memcpy(out, pixels, run);
    for (int i = 0; i < size; i++)
        out[i] = pixels[i];
}

/* Spreads `count` pixels of the result, from (x, y), over the caller's planes. */
static void write_squares(const detection *d, const int8_t *squares, int pitch, int x, int y, int count)
{
    const builtin_maps *maps = d->maps;
    int8_t *const planes[] = {maps->lines, maps->words};
    int width = MIN(count * DETECTOR_SQUARE, d->image.width - x * DETECTOR_SQUARE);
    int height = MIN(DETECTOR_SQUARE, d->image.height - y * DETECTOR_SQUARE);
    for (int level = 0; level < 2; level++) {
        for (int row = 0; planes[level] && row < height; row++) {
            int8_t *out = planes[level] + (y * DETECTOR_SQUARE + row) * maps->stride + x * DETECTOR_SQUARE;
            join_runs(squares + (level * DETECTOR_SQUARE + row) * DETECTOR_SQUARE, pitch, DETECTOR_SQUARE, out, width);
        }
    }
    if (maps->direction)
        join_runs(squares + DETECTOR_LOGITS, pitch, 2, maps->direction + y * maps->direction_stride + 2 * x, 2 * count);
}

static void write_maps_row(void *context, int index, int y, const float *row, int pitch)
{
    (void)index;
    const detection *d = context;
    if (y * DETECTOR_SQUARE >= d->image.height)
        return;
    int8_t squares[4096];
    int width = (d->image.width + DETECTOR_SQUARE - 1) / DETECTOR_SQUARE;
    for (int x = 0, count; x < width; x += count) {
        count = MIN(width - x, (int)sizeof squares / pitch);
        d->kernels->quantize(row + x * pitch, squares, count * pitch);
        write_squares(d, squares, pitch, x, y, count);
    }
}

ocrprep_status builtin_detect(builtin *net, thread_pool *pool, ocrprep_view image, const builtin_maps *maps,
                              ocrprep_error *error)
{
    TRY(view_check(image, error));
    if (image.channels != 1 && image.channels != 3)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the detector takes 1 or 3 channels, not %d", image.channels);
    if (MAX(image.width, image.height) > BUILTIN_MOST_SIDE)
        return FAIL(error, OCRPREP_TOO_LARGE, "image is %d x %d; the detector's limit is %d pixels a side", image.width,
                    image.height, BUILTIN_MOST_SIDE);
    await_weights(net);
    detection d = {net->detector.kernels, image, padded(image.width), maps};
    network_job job = {d.padded_width, padded(image.height), image.channels, 1, &d, read_image_row, write_maps_row};
    return network_run(&net->detector, &job, pool, &net->page_store, error);
}

/* The classifiers */

typedef struct window_list {
    builtin *net;
    const network *classifier;
    const float *windows;
    size_t count;
    logit_lists logits;
} window_list;

typedef struct window_group {
    const float *windows;
    int result_width, result_rows, logit_count;
    float sums[CLASSIFIER_MOST_LOGITS][WINDOWS_AT_ONCE];
} window_group;

static void read_window_row(void *context, int index, int y, float *row)
{
    const window_group *group = context;
    memcpy(row, group->windows + index * WINDOW_SIZE + y * WINDOW_WIDTH, WINDOW_WIDTH * sizeof *row);
}

/* The last filter spans the map's height, and its row y is stored as channel y; each further logit's rows follow. One
 * thread brings the rows in order. */
static void add_votes(void *context, int index, int y, const float *row, int pitch)
{
    window_group *group = context;
    for (int logit = 0; logit < group->logit_count; logit++)
        for (int x = 0; x < group->result_width; x++)
            group->sums[logit][index] += row[x * pitch + logit * group->result_rows + y];
}

static ocrprep_status classify_group(void *context, size_t index, ocrprep_error *error)
{
    const window_list *list = context;
    const network *classifier = list->classifier;
    size_t first = index * WINDOWS_AT_ONCE;
    int count = (int)MIN(list->count - first, WINDOWS_AT_ONCE);
    const map_recipe *last = &classifier->recipe.maps[classifier->recipe.count - 1];
    window_group group = {
        .windows = list->windows + first * WINDOW_SIZE,
        .result_width = WINDOW_WIDTH >> last->halvings,
        .result_rows = WINDOW_HEIGHT >> last->halvings,
        .logit_count = last->channels / (WINDOW_HEIGHT >> last->halvings),
    };
    network_job job = {WINDOW_WIDTH, WINDOW_HEIGHT, 1, count, &group, read_window_row, add_votes};
    TRY(network_run(classifier, &job, NULL, &list->net->window_store, error));
    for (int logit = 0; logit < CLASSIFIER_MOST_LOGITS; logit++)
        for (int i = 0; list->logits.of[logit] && i < count; i++)
            list->logits.of[logit][first + i] =
                logit < group.logit_count ? group.sums[logit][i] / group.result_width : NAN;
    return OCRPREP_OK;
}

static ocrprep_status classify(window_list list, thread_pool *pool, ocrprep_error *error)
{
    await_weights(list.net);
    return parallel_for(pool, (list.count + WINDOWS_AT_ONCE - 1) / WINDOWS_AT_ONCE, classify_group, &list, error);
}

ocrprep_status builtin_classify(builtin *net, thread_pool *pool, const float *windows, size_t count, logit_lists logits,
                                ocrprep_error *error)
{
    return classify((window_list){net, &net->upright, windows, count, logits}, pool, error);
}

ocrprep_status builtin_verify(builtin *net, thread_pool *pool, const float *windows, size_t count, float *logits,
                              ocrprep_error *error)
{
    return classify((window_list){net, &net->verifier, windows, count, {{logits}}}, pool, error);
}
