/* The reader's network against a plain evaluation of its weights file, and against itself; and decoding its frames. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "net/builtin.h"
#include "read/builtin_recognizer.h"
#include "read/ctc.h"
#include "support/test.h"

#define ADD_WORDS(out, ...) buffer_add(out, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

static void add_numbers(buffer *out, uint64_t *seed, int rows, int outputs)
{
    for (int i = 0; i < 2 * outputs; i++) {
        float value = i < outputs ? 2 / sqrtf((float)rows) / INT16_MAX : (float)random_real(seed, -0.2, 0.2);
        buffer_add(out, &value, sizeof value);
    }
    size_t size = sizeof(int16_t) * rows * outputs;
    random_bytes(seed, buffer_extend(out, size), size);
}

enum { ALPHABET_AT = 20, STEM_AT = ALPHABET_AT + 5 * 4 };

/* A file with a random reader alone, whose widths fill no vector. */
static buffer odd_reader(size_t *frame_layers_at)
{
    uint64_t seed = 5;
    buffer file = {0};
    buffer_add_text(&file, "OCRPREPW");
    ADD_WORDS(&file, 2, 12, 0x3f800000, 4, ' ', 'a', 0xE9, 0x1F600, 1, 3);
    ADD_WORDS(&file, 1, 0, 0, 3, 2, 5, 1);
    add_numbers(&file, &seed, 9, 5);
    ADD_WORDS(&file, 1, 1, 0, 3, 2, 7, 1);
    add_numbers(&file, &seed, 45, 7);
    ADD_WORDS(&file, 1, 2, 2, 3, 1, 7, 1);
    add_numbers(&file, &seed, 63, 7);
    *frame_layers_at = file.size;
    ADD_WORDS(&file, 3, 3, 1, 21, 1, 0);
    add_numbers(&file, &seed, 3 * 56, 21);
    ADD_WORDS(&file, 3, 5, 21, 1, 1);
    add_numbers(&file, &seed, 63, 21);
    ADD_WORDS(&file, 1, 1, 5, 0, 0);
    add_numbers(&file, &seed, 21, 5);
    return file;
}

typedef struct plain_map {
    int height, width, channels;
    float *values;
} plain_map;

typedef struct plain_layer {
    int taps_y, taps_x, stride, dilation;
    bool relu;
    const float *added;
} plain_layer;

static plain_map plain_convolve(plain_map in, plain_layer layer, const stored_numbers *numbers)
{
    int pitch = (numbers->outputs + 3) / 4 * 4;
    float *weights = alloc_array(numbers->rows, pitch * sizeof(float)), *bias = alloc_array(pitch, sizeof(float));
    weights_decode(numbers, pitch, NULL, weights, bias);
    plain_map out = {in.height / layer.stride, in.width / layer.stride, numbers->outputs};
    out.values = alloc_zeroed((size_t)out.height * out.width, out.channels * sizeof(float));
    for (int pixel = 0; pixel < out.height * out.width; pixel++) {
        float *sums = out.values + pixel * out.channels;
        for (int tap = 0; tap < layer.taps_y * layer.taps_x; tap++) {
            int y = pixel / out.width * layer.stride + tap / layer.taps_x - layer.taps_y / 2;
            int x = pixel % out.width * layer.stride + (tap % layer.taps_x - layer.taps_x / 2) * layer.dilation;
            for (int k = 0; y >= 0 && y < in.height && x >= 0 && x < in.width && k < in.channels; k++)
                for (int i = 0; i < out.channels; i++)
                    sums[i] +=
                        in.values[(y * in.width + x) * in.channels + k] * weights[(tap * in.channels + k) * pitch + i];
        }
        for (int i = 0; i < out.channels; i++)
            sums[i] = fmaxf(sums[i] + bias[i], layer.relu ? 0 : -INFINITY) +
                      (layer.added ? layer.added[pixel * out.channels + i] : 0);
    }
    free(weights);
    free(bias);
    return out;
}

static plain_map standardised(ocrprep_view line, int frame_width)
{
    plain_map map = {line.height, (line.width + frame_width - 1) / frame_width * frame_width, 1};
    map.values = alloc_zeroed((size_t)map.height * map.width, sizeof(float));
    double count = line.width * line.height, mean = 0, variance = 0;
    for (int i = 0; i < count; i++)
        mean += line.pixels[i] / count;
    for (int i = 0; i < count; i++)
        variance += pow(line.pixels[i] - mean, 2) / count;
    for (int i = 0; i < count; i++)
        map.values[i / line.width * map.width + i % line.width] =
            (float)((line.pixels[i] - mean) / (sqrt(variance) + 4));
    return map;
}

/* The definition, in floats and in one piece. */
static plain_map plain_logits(const reader_recipe *reader, ocrprep_view line)
{
    int last = reader->stem.count - 1;
    plain_map maps[WEIGHTS_MOST_MAPS] = {standardised(line, 1 << reader->stem.maps[last].halvings)};
    for (int i = 1; i <= last; i++) {
        const map_recipe *map = &reader->stem.maps[i];
        plain_layer layer = {map->size, map->size, map->stride,
                             1,         map->relu, map->other ? maps[map->other].values : NULL};
        maps[i] = plain_convolve(maps[i - 1], layer, &map->numbers);
    }
    plain_map columns = maps[last], frames = {1, columns.width, columns.height * columns.channels};
    frames.values = alloc_array(frames.width, frames.channels * sizeof(float));
    for (int i = 0; i < columns.height * columns.width; i++)
        memcpy(frames.values + i % columns.width * frames.channels + i / columns.width * columns.channels,
               columns.values + i * columns.channels, columns.channels * sizeof(float));
    for (int i = 0; i <= last; i++)
        free(maps[i].values);
    for (const frame_recipe *step = reader->layers; step < reader->layers + reader->count; step++) {
        float *in = frames.values;
        plain_layer layer = {1, step->taps, 1, step->dilation, step->relu, step->residual ? in : NULL};
        frames = plain_convolve(frames, layer, &step->numbers);
        free(in);
    }
    return frames;
}

/* Blocks of dark and light, about as large as strokes. */
static ocrprep_view blocks(int width)
{
    uint8_t *pixels = alloc_array(width, READER_HEIGHT);
    for (int i = 0; i < width * READER_HEIGHT; i++) {
        uint64_t seed = i / width / 8 * 100000 + i % width / 3;
        pixels[i] = random_int(&seed, 0, 2) ? 230 : 40;
    }
    return (ocrprep_view){pixels, width, READER_HEIGHT, 1, width};
}

static reader_frame *run_at(cpu_level level, const void *bytes, size_t size, ocrprep_view line, int *count)
{
    reader_net *net;
    reader_frame *frames;
    assert_ok(reader_net_open(bytes, size, level, &net, &test_error));
    assert_ok(reader_net_run(net, line, &frames, count, &test_error));
    reader_net_free(net);
    return frames;
}

static void check_reader(const void *bytes, size_t size, int width)
{
    weights_file file;
    assert_ok(weights_parse(bytes, size, &file, &test_error));
    ocrprep_view line = blocks(width);
    plain_map want = plain_logits(&file.reader, line);
    int count;
    reader_frame *got = run_at(CPU_SCALAR, bytes, size, line, &count);
    assert_int_equal(count, want.width);
    for (int x = 0; x < count; x++) {
        const float *logits = want.values + x * want.channels;
        double sum = 0, greatest = 0;
        for (int i = 0; i < want.channels; i++) {
            sum += exp(logits[i]);
            greatest = fmax(greatest, exp(logits[i]));
        }
        assert_true(fabs(got[x].probabilities[0] - greatest / sum) < 0.05); /* the layers multiply in 8 bits */
        for (int i = 0; i < READER_CHOICES && got[x].probabilities[i] > 0; i++)
            assert_true(fabs(log(got[x].probabilities[i]) - (logits[got[x].classes[i]] - log(sum))) < 0.35);
    }
    for (cpu_level level = CPU_SCALAR + 1; level < CPU_LEVEL_COUNT; level++) {
        if (!cpu_supports(level))
            continue;
        reader_frame *fast = run_at(level, bytes, size, line, &count);
        assert_memory_equal(fast, got, count * sizeof *got);
        free(fast);
    }
    free(got);
    free(want.values);
    free((void *)line.pixels);
}

static void every_level_follows_the_definition(void **state)
{
    (void)state;
    check_reader(reader_weights, reader_weights_size, 101);
    buffer odd = odd_reader(&(size_t){0});
    for (int width = 1; width <= 36; width++)
        check_reader(odd.data, odd.size, width);
    check_reader(odd.data, odd.size, 4301); /* in three pieces */
    buffer_free(&odd);
}

static void a_file_takes_what_it_lacks_from_the_compiled_in_weights(void **state)
{
    (void)state;
    buffer alone = odd_reader(&(size_t){0}), both = {0};
    buffer_add(&both, builtin_weights, builtin_weights_size);
    buffer_add(&both, alone.data + 16, alone.size - 16);
    both.data[8] = 2;
    both.data[12] |= 4;
    const buffer files[] = {{(char *)builtin_weights, builtin_weights_size}, alone, both};
    uint64_t detectors[3];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        builtin *net;
        reader_net *reader;
        assert_ok(builtin_open_bytes((uint8_t *)files[i].data, files[i].size, cpu_level_in_use(), &net, &test_error));
        assert_ok(builtin_reader(net, &reader, &test_error));
        assert_int_equal(strcmp(reader_facts_of(reader)->classes.items[4], "\U0001F600") == 0, i > 0);
        detectors[i] = builtin_fingerprint(net);
        builtin_free(net);
    }
    assert_true(detectors[0] == detectors[1]);
    buffer_free(&alone);
    buffer_free(&both);
}

static void a_damaged_reader_is_refused(void **state)
{
    (void)state;
    size_t layers;
    buffer file = odd_reader(&layers);
    const struct {
        size_t at;
        uint32_t value;
        const char *words;
    } damages[] = {
        {8, 1, "unknown flags"},
        {12, 8, "unknown flags"},
        {12, 14, "unknown flags"},
        {12, 16, "unknown flags"},
        {12, 28, "cut off"},
        {16, 0x7fc00000, "score power"},
        {ALPHABET_AT, 4096, "4096 characters"},
        {ALPHABET_AT + 4, '\n', "no printable character"},
        {ALPHABET_AT + 4, 0xD800, "no printable character"},
        {ALPHABET_AT + 4, 0x110000, "no printable character"},
        {STEM_AT, 3, "takes 3 channels"},
        {layers, 33, "33 layers"},
        {layers, 2, "5 classes, but ends in 21"},
        {layers + 4, 2, "layer 1 along the frames: 2 taps"},
        {layers + 8, 33, "33 apart"},
        {layers + 12, 4097, "4097 channels"},
        {layers + 20, 1, "adds its 56 inputs to 21"},
    };
    uint8_t *bytes = (uint8_t *)file.data;
    weights_file parsed;
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        uint32_t sound;
        memcpy(&sound, bytes + damages[i].at, sizeof sound);
        memcpy(bytes + damages[i].at, &damages[i].value, sizeof sound);
        assert_true(weights_parse(bytes, file.size, &parsed, &test_error) != OCRPREP_OK);
        if (!strstr(test_error.message, damages[i].words))
            fail_msg("'%s' lacks '%s'", test_error.message, damages[i].words);
        memcpy(bytes + damages[i].at, &sound, sizeof sound);
    }
    bytes[12] |= 16; /* a language model follows: one bucket, four symbols and four entries */
    ADD_WORDS(&file, 1, 0, 0, 0, 0, 0, 0);
    bytes = (uint8_t *)file.data;
    assert_ok(weights_parse(bytes, file.size, &parsed, &test_error));
    bytes[file.size - 28] = 0;
    assert_fails(weights_parse(bytes, file.size, &parsed, &test_error), OCRPREP_BAD_DATA, "0 buckets");
    bytes[file.size - 28] = 1;
    for (size_t size = 8; size < file.size; size++)
        assert_fails(weights_parse(bytes, size, &parsed, &test_error), OCRPREP_BAD_DATA, "cut off");
    buffer_free(&file);
}

/* Against a sum over every path through the frames. */
static void the_forward_algorithm_counts_every_alignment(void **state)
{
    (void)state;
    enum { FRAMES = 6, CLASSES = 3, PATHS = 729 };
    uint64_t seed = 2;
    reader_frame frames[FRAMES] = {0};
    for (int i = 0; i < FRAMES; i++) {
        float a = (float)random_real(&seed, 0.1, 0.5), b = (float)random_real(&seed, 0.1, 0.4);
        frames[i] = (reader_frame){{2, 0, 1}, {a, b, 1 - a - b}};
    }
    static const char *const texts[] = {"", "1", "12", "11", "212", "2211"};
    for (size_t t = 0; t < COUNT_OF(texts); t++) {
        double want = 0, got;
        for (int path = 0; path < PATHS; path++) {
            char spelt[FRAMES + 1] = "";
            double chance = 1;
            for (int i = 0, rest = path, previous = 0; i < FRAMES; i++, rest /= CLASSES) {
                int class = frames[i].classes[rest % CLASSES];
                chance *= frames[i].probabilities[rest % CLASSES];
                if (class != 0 && class != previous)
                    spelt[strlen(spelt)] = (char)('0' + class);
                previous = class;
            }
            want += strcmp(spelt, texts[t]) == 0 ? chance : 0;
        }
        read_character text[FRAMES];
        for (size_t i = 0; texts[t][i]; i++)
            text[i].class = texts[t][i] - '0';
        assert_ok(ctc_probability(frames, FRAMES, text, strlen(texts[t]), -1, &got, &test_error));
        assert_true(want > 0 && fabs(got / want - 1) < 1e-6);
    }
}

/* A frame for each letter: - is the blank, ? another script, and a capital an `a` or `b` that is only 0.6 likely.
 * * is an `a` that is hardly likelier than the other classes. */
static line_reading decode(const char *spelling, const char *want)
{
    static const char letters[] = "- ab?";
    static char *classes[] = {"", " ", "a", "b", "\uFFFD"};
    const reader_facts facts = {2, 4, {classes, COUNT_OF(classes)}};
    reader_frame frames[64];
    int count = (int)strlen(spelling);
    for (int i = 0; i < count; i++) {
        bool unsure = spelling[i] == 'A' || spelling[i] == 'B';
        if (spelling[i] == '*') {
            frames[i] = (reader_frame){{2, 3, 0}, {0.35F, 0.33F, 0.32F}};
            continue;
        }
        int16_t class = (int16_t)(strchr(letters, spelling[i] + (unsure ? 'a' - 'A' : 0)) - letters);
        frames[i] = unsure ? (reader_frame){{class, 4}, {0.6F, 0.4F}} : (reader_frame){{class}, {1}};
    }
    line_reading reading = {0};
    assert_ok(builtin_decode(&facts, frames, count, 4 * count, &reading, &test_error));
    buffer text = {0};
    for (size_t i = 0; i < reading.count; i++)
        buffer_add_text(&text, reading.items[i].text);
    assert_string_equal(buffer_text(&text), want);
    buffer_free(&text);
    return reading;
}

static void a_reading_may_be_unlikely_or_mere_noise(void **state)
{
    (void)state;
    line_reading readings[] = {decode("ab-ab", "abab"), decode("A-A-A", "aaa"), decode("*-*-*", "aaa")};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        assert_int_equal(readings[i].is_unlikely, i >= 1);
        assert_int_equal(readings[i].is_noise, i == 2);
        free(readings[i].items);
    }
}

static void words_are_scored_by_their_own_frames(void **state)
{
    (void)state;
    line_reading reading = decode(" -aa-a- -bA-  B-- ", "aa ba b");
    assert_true(!reading.doubt && fabs(reading.score - pow(0.36, 2)) < 1e-4);
    assert_true(reading.items[0].word_score > 0.9999 && fabs(reading.items[3].word_score - 0.36) < 1e-4);
    free(reading.items);
    free(decode("a - -b", "a b").items);
    free(decode("- --", "").items);
}

static void letters_of_other_scripts_bring_a_doubt(void **state)
{
    (void)state;
    line_reading reading = decode("ab a? b a", "ab a\uFFFD b a");
    assert_string_equal(reading.doubt, DOUBT_UNKNOWN_LETTER);
    assert_true(reading.score == 0 && reading.items[3].word_score == 0 && reading.items[0].word_score > 0.99);
    free(reading.items);
    reading = decode("ab -?- a", "");
    assert_string_equal(reading.doubt, DOUBT_OTHER_SCRIPT);
    free(reading.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_follows_the_definition),
        cmocka_unit_test(a_file_takes_what_it_lacks_from_the_compiled_in_weights),
        cmocka_unit_test(a_damaged_reader_is_refused),
        cmocka_unit_test(the_forward_algorithm_counts_every_alignment),
        cmocka_unit_test(a_reading_may_be_unlikely_or_mere_noise),
        cmocka_unit_test(words_are_scored_by_their_own_frames),
        cmocka_unit_test(letters_of_other_scripts_bring_a_doubt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
