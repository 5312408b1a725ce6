#include "net/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "net/network.h"
#include "net/standardising.h"

/* A longer line is run in pieces that overlap as far as the network sees, so that work memory has a bound. */
#define PIECE_FRAMES 512
/* A class whose logit is this far below the greatest has less than a millionth of its probability. */
#define NEGLIGIBLE_LOGIT 14

struct reader_net {
    reader_facts facts;
    network stem;
    int count;
    frame_layer layers[READER_MOST_LAYERS];
    work_block *weights; /* of those layers */
    uint8_t *language;   /* what `facts.language` points into */
    int reach;           /* frames on each side of its own that a frame's result depends on */
    work_store stem_store, frames_store;
};

/* Opening */

static const map_recipe *columns_of(const reader_net *net)
{
    return &net->stem.recipe.maps[net->stem.recipe.count - 1];
}

static int stem_reach(const reader_net *net)
{
    const network_recipe *stem = &net->stem.recipe;
    int pixels = 0;
    for (int i = 1; i < stem->count; i++)
        pixels += stem->maps[i].size / 2 << stem->maps[i - 1].halvings;
    return (pixels + net->facts.frame_width - 1) / net->facts.frame_width;
}

/* Floats for a layer's bias and packed weights. */
static size_t stored_size(const frame_layer *layer)
{
    return conv_aligned(layer->out_pitch) + conv_aligned(frame_packed_size(layer));
}

static ocrprep_status load_frame_layers(reader_net *net, const reader_recipe *recipe, ocrprep_error *error)
{
    const conv_kernels *kernels = net->stem.kernels;
    size_t size = 0, largest = 0;
    for (net->count = 0; net->count < recipe->count; net->count++) {
        const frame_recipe *given = &recipe->layers[net->count];
        int inputs = given->numbers.rows / given->taps;
        frame_layer *layer = &net->layers[net->count];
        *layer = (frame_layer){
            .taps = given->taps,
            .dilation = given->dilation,
            .inputs = inputs,
            .in_pitch = conv_pitch(kernels, inputs),
            .out_pitch = conv_pitch(kernels, given->numbers.outputs),
            .relu = given->relu,
            .residual = given->residual,
        };
        size += stored_size(layer);
        largest = MAX(largest, (size_t)given->numbers.rows * layer->out_pitch);
        net->reach += frame_reach(layer);
    }
    net->weights = work_block_new(size + largest);
    if (!net->weights)
        return FAIL_MEMORY(error);
    float *next = net->weights->floats, *plain = next + size;
    for (frame_layer *layer = net->layers; layer < net->layers + net->count; next += stored_size(layer++)) {
        float *packed = next + conv_aligned(layer->out_pitch);
        weights_decode(&recipe->layers[layer - net->layers].numbers, layer->out_pitch, NULL, plain, next);
        kernels->pack_frames(layer, plain, packed);
        layer->bias = next;
        layer->weights = packed;
    }
    return OCRPREP_OK;
}

static ocrprep_status list_classes(const reader_recipe *recipe, text_list *classes, ocrprep_error *error)
{
    buffer character = {0};
    ocrprep_status status = text_list_add(classes, "", error);
    for (int class = 1; class < recipe->classes && status == OCRPREP_OK; class ++) {
        buffer_truncate(&character, 0);
        utf8_add(&character, weights_character(recipe, class));
        status = character.failed ? FAIL_MEMORY(error) : text_list_add(classes, character.data, error);
    }
    buffer_free(&character);
    return status;
}

static ocrprep_status copy_language(reader_net *net, const ngram_table *stored, ocrprep_error *error)
{
    if (stored->buckets == 0)
        return OCRPREP_OK;
    size_t symbols_size = stored->entries - stored->symbols;
    size_t size = symbols_size + stored->buckets * sizeof(uint32_t[NGRAM_SLOTS]);
    net->language = alloc_array(size, 1);
    if (!net->language)
        return FAIL_MEMORY(error);
    memcpy(net->language, stored->symbols, size);
    net->facts.language = (ngram_table){stored->buckets, net->language, net->language + symbols_size};
    return OCRPREP_OK;
}

static ocrprep_status load(reader_net *net, const reader_recipe *recipe, cpu_level level, ocrprep_error *error)
{
    TRY(network_allocate(&net->stem, &recipe->stem, conv_kernels_for(level), error));
    network_load(&net->stem, NULL);
    net->facts.frame_width = 1 << columns_of(net)->halvings;
    net->reach = stem_reach(net);
    TRY(load_frame_layers(net, recipe, error));
    TRY(copy_language(net, &recipe->language, error));
    return list_classes(recipe, &net->facts.classes, error);
}

ocrprep_status reader_net_open(const uint8_t *bytes, size_t size, cpu_level level, reader_net **net,
                               ocrprep_error *error)
{
    *net = NULL;
    weights_file file;
    TRY(weights_parse(bytes, size, &file, error));
    if (file.reader.count == 0)
        return FAIL(error, OCRPREP_BAD_DATA, "the weights file has no reader");
    reader_net *made = alloc_array(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (reader_net){
        .facts = {file.reader.score_power, .fingerprint = network_fingerprint(bytes, size)},
        .stem_store = {.lock = PTHREAD_MUTEX_INITIALIZER},
        .frames_store = {.lock = PTHREAD_MUTEX_INITIALIZER},
    };
    ocrprep_status status = load(made, &file.reader, level, error);
    if (status == OCRPREP_OK)
        *net = made;
    else
        reader_net_free(made);
    return status;
}

void reader_net_free(reader_net *net)
{
    if (!net)
        return;
    network_release(&net->stem);
    free(net->weights);
    free(net->language);
    text_list_free(&net->facts.classes);
    work_store_empty(&net->stem_store);
    work_store_empty(&net->frames_store);
    free(net);
}

const reader_facts *reader_facts_of(const reader_net *net)
{
    return &net->facts;
}

/* Running */

/* A run of a line's frames, on its way through the network. */
typedef struct line_piece {
    const reader_net *net;
    ocrprep_view line;
    standardising tones; /* of the whole line */
    int first, count;
    float *values; /* the first layer's inputs */
} line_piece;

static void measure_line(line_piece *piece)
{
    uint64_t sum = 0, squares = 0;
    for (int y = 0; y < piece->line.height; y++) {
        const uint8_t *row = view_row(piece->line, y);
        for (int x = 0; x < piece->line.width; x++) {
            sum += row[x];
            squares += (uint64_t)row[x] * row[x];
        }
    }
    piece->tones = standardising_of((double)sum, (double)squares, (double)piece->line.width * piece->line.height);
}

static void read_line_row(void *context, int index, int y, float *row)
{
    (void)index;
    const line_piece *piece = context;
    int left = piece->first * piece->net->facts.frame_width, width = piece->count * piece->net->facts.frame_width;
    int inside = MIN(width, piece->line.width - left);
    const uint8_t *pixels = view_row(piece->line, y) + left;
    const float mean = piece->tones.mean, gain = piece->tones.gain;
    for (int x = 0; x < inside; x++)
        row[x] = ((float)pixels[x] - mean) * gain;
    memset(row + inside, 0, (width - inside) * sizeof *row);
}

/* A frame is a column of the stem's last map: row after row, each with its channels. */
static void write_frames_row(void *context, int index, int y, const float *row, int pitch)
{
    (void)index;
    const line_piece *piece = context;
    size_t channels = columns_of(piece->net)->channels, frame_pitch = piece->net->layers[0].in_pitch;
    for (size_t x = 0; x < (size_t)piece->count; x++)
        memcpy(piece->values + x * frame_pitch + y * channels, row + x * pitch, channels * sizeof *row);
}

/* In lanes, so that the compiler can use vectors. */
static float greatest_of(const float *values, int count)
{
    enum { LANES = 16 };
    float lanes[LANES], greatest = -INFINITY;
    for (int i = 0; i < LANES; i++)
        lanes[i] = -INFINITY;
    for (; count >= LANES; count -= LANES, values += LANES)
        for (int i = 0; i < LANES; i++)
            lanes[i] = MAX(values[i], lanes[i]);
    for (int i = 0; i < LANES; i++)
        greatest = MAX(i < count ? MAX(values[i], lanes[i]) : lanes[i], greatest);
    return greatest;
}

/* The softmax of the logits. Weights that overflow give NaN, and such a frame is a blank. */
static reader_frame pick_classes(const float *logits, int count)
{
    const float greatest = greatest_of(logits, count), least = greatest - NEGLIGIBLE_LOGIT;
    float sum = 0;
    reader_frame frame = {0};
    for (int i = 0; i < count; i++) {
        if (!(logits[i] > least))
            continue;
        float weight = expf(logits[i] - greatest);
        sum += weight;
        int place = READER_CHOICES;
        for (; place > 0 && weight > frame.probabilities[place - 1]; place--) {
            if (place < READER_CHOICES) {
                frame.classes[place] = frame.classes[place - 1];
                frame.probabilities[place] = frame.probabilities[place - 1];
            }
        }
        if (place < READER_CHOICES) {
            frame.classes[place] = (int16_t)i;
            frame.probabilities[place] = weight;
        }
    }
    for (int i = 0; i < READER_CHOICES; i++)
        frame.probabilities[i] /= fmaxf(sum, 1);
    return frame;
}

/* Fills in frames `from` to `to` of the line. */
static ocrprep_status run_piece(reader_net *net, line_piece piece, int from, int to, reader_frame *frames,
                                ocrprep_error *error)
{
    size_t map_size = 0, scratch_size = 0;
    for (const frame_layer *layer = net->layers; layer < net->layers + net->count; layer++) {
        map_size = MAX(map_size, conv_aligned(conv_whole_runs(piece.count) * MAX(layer->in_pitch, layer->out_pitch)));
        scratch_size = MAX(scratch_size, frame_scratch_size(layer, piece.count));
    }
    work_block *block = work_store_take(&net->frames_store, 2 * map_size + scratch_size);
    if (!block)
        return FAIL_MEMORY(error);
    float *maps[2] = {block->floats, block->floats + map_size}, *scratch = block->floats + 2 * map_size;
    piece.values = memset(maps[0], 0, sizeof(float) * conv_whole_runs(piece.count) * net->layers[0].in_pitch);
    network_job job = {
        piece.count * net->facts.frame_width, READER_HEIGHT, 1, 1, &piece, read_line_row, write_frames_row};
    ocrprep_status status = network_run(&net->stem, &job, NULL, &net->stem_store, error);
    for (int i = 0; i < net->count && status == OCRPREP_OK; i++)
        net->stem.kernels->convolve_frames(&net->layers[i], maps[i % 2], maps[(i + 1) % 2], piece.count, scratch);
    size_t pitch = net->layers[net->count - 1].out_pitch;
    for (int x = from; x < to && status == OCRPREP_OK; x++)
        frames[x] = pick_classes(maps[net->count % 2] + (x - piece.first) * pitch, (int)net->facts.classes.count);
    work_store_return(&net->frames_store, block);
    return status;
}

ocrprep_status reader_net_run(reader_net *net, ocrprep_view line, reader_frame **frames, int *count,
                              ocrprep_error *error)
{
    *count = (line.width - 1) / net->facts.frame_width + 1;
    *frames = alloc_array(*count, sizeof **frames);
    ocrprep_status status = *frames ? OCRPREP_OK : FAIL_MEMORY(error);
    line_piece piece = {net, line};
    measure_line(&piece);
    for (int from = 0, to; from < *count && status == OCRPREP_OK; from = to) {
        to = *count - from > PIECE_FRAMES + net->reach ? from + PIECE_FRAMES : *count;
        piece.first = MAX(from - net->reach, 0);
        piece.count = MIN(to + net->reach, *count) - piece.first;
        status = run_piece(net, piece, from, to, *frames, error);
    }
    if (status != OCRPREP_OK) {
        free(*frames);
        *frames = NULL;
    }
    return status;
}
