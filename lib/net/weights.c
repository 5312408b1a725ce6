#include "net/weights.h"

#include <math.h>
#include <string.h>

#include "core/error.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file's numbers are read in place");

static const char MAGIC[8] = "OCRPREPW";
enum { FORMAT_VERSION = 1, FLAG_DOUBLED_ANGLE = 1, FLAG_VERIFIER = 2 };

typedef struct layer_record {
    uint32_t kind, source, other, size, stride, outputs, relu;
} layer_record;

typedef struct reader {
    const uint8_t *next;
    size_t left;
} reader;

static ocrprep_status skip(reader *in, size_t size, const uint8_t **skipped, ocrprep_error *error)
{
    if (size > in->left)
        return FAIL(error, OCRPREP_BAD_DATA, "the weights file is cut off");
    *skipped = in->next;
    in->next += size;
    in->left -= size;
    return OCRPREP_OK;
}

static ocrprep_status read_into(reader *in, void *value, size_t size, ocrprep_error *error)
{
    const uint8_t *bytes;
    TRY(skip(in, size, &bytes, error));
    memcpy(value, bytes, size);
    return OCRPREP_OK;
}

static float float_at(const uint8_t *floats, int index)
{
    float value;
    memcpy(&value, floats + index * sizeof value, sizeof value);
    return value;
}

static ocrprep_status read_convolution(reader *in, const layer_record *record, const map_recipe *source,
                                       map_recipe *map, ocrprep_error *error)
{
    if ((record->size != 1 && record->size != 3) || (record->stride != 1 && record->stride != 2))
        return FAIL(error, OCRPREP_UNSUPPORTED, "size %u and stride %u; the size must be 1 or 3, the stride 1 or 2",
                    record->size, record->stride);
    if (record->outputs < 1 || record->outputs > WEIGHTS_MOST_CHANNELS)
        return FAIL(error, OCRPREP_UNSUPPORTED, "%u channels; the range is 1 to %d", record->outputs,
                    WEIGHTS_MOST_CHANNELS);
    map->kind = MAP_CONVOLUTION;
    map->size = (int)record->size;
    map->stride = (int)record->stride;
    map->relu = record->relu != 0;
    map->channels = (int)record->outputs;
    map->halvings = source->halvings + map->stride - 1;

    size_t count = (size_t)map->size * map->size * source->channels * map->channels;
    TRY(skip(in, map->channels * sizeof(float), &map->scales, error));
    TRY(skip(in, map->channels * sizeof(float), &map->bias, error));
    TRY(skip(in, count * sizeof(int16_t), &map->weights, error));
    for (int i = 0; i < map->channels; i++) {
        if (!isfinite(float_at(map->scales, i)) || !isfinite(float_at(map->bias, i)))
            return FAIL(error, OCRPREP_BAD_DATA, "channel %d's scale or bias is not a finite number", i);
    }
    return OCRPREP_OK;
}

/* Reads the layer that makes map `index`. */
static ocrprep_status read_layer(reader *in, network_recipe *network, uint32_t index, ocrprep_error *error)
{
    layer_record record;
    TRY(read_into(in, &record, sizeof record, error));
    if (record.source >= index || record.other >= index || (record.source == 0 && index > 1))
        return FAIL(error, OCRPREP_BAD_DATA, "it may not read maps %u and %u", record.source, record.other);

    map_recipe *map = &network->maps[index];
    const map_recipe *source = &network->maps[record.source];
    const map_recipe *other = &network->maps[record.other];
    *map = (map_recipe){.source = (int)record.source, .other = (int)record.other};
    if (record.kind == MAP_CONVOLUTION) {
        TRY(read_convolution(in, &record, source, map, error));
    } else if (record.kind == MAP_UPSAMPLE_ADD && map->other) {
        map->kind = MAP_UPSAMPLE_ADD;
        map->channels = source->channels;
        map->halvings = source->halvings - 1;
    } else {
        return FAIL(error, OCRPREP_UNSUPPORTED, "kind %u is unknown, or lacks a map to add", record.kind);
    }
    if (map->halvings < 1 || map->halvings > WEIGHTS_MOST_HALVINGS)
        return FAIL(error, OCRPREP_UNSUPPORTED, "its map must be 1/2 to 1/%d of the picture's size",
                    1 << WEIGHTS_MOST_HALVINGS);
    if (map->other && (other->channels != map->channels || other->halvings != map->halvings))
        return FAIL(error, OCRPREP_BAD_DATA, "it adds map %d, which has another shape", map->other);
    return OCRPREP_OK;
}

static ocrprep_status read_network(reader *in, const char *name, uint32_t channels, network_recipe *network,
                                   ocrprep_error *error)
{
    struct {
        uint32_t channels, layers;
    } header;
    TRY(read_into(in, &header, sizeof header, error));
    if (header.channels != channels)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the %s takes %u channels; it must take %u", name, header.channels,
                    channels);
    if (header.layers < 1 || header.layers >= WEIGHTS_MOST_MAPS)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the %s has %u layers; the range is 1 to %d", name, header.layers,
                    WEIGHTS_MOST_MAPS - 1);
    network->count = (int)header.layers + 1;
    network->maps[0] = (map_recipe){.kind = MAP_PICTURE, .channels = (int)channels};
    for (uint32_t index = 1; index <= header.layers; index++) {
        ocrprep_status status = read_layer(in, network, index, error);
        if (status != OCRPREP_OK) {
            error_prefix(error, "%s, layer %u", name, index);
            return status;
        }
    }
    return OCRPREP_OK;
}

static ocrprep_status read_detector(reader *in, network_recipe *network, ocrprep_error *error)
{
    TRY(read_network(in, "detector", 3, network, error));
    const map_recipe *maps = &network->maps[network->count - 1];
    if (maps->channels != DETECTOR_CHANNELS || 1 << maps->halvings != DETECTOR_SQUARE || maps->other)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the detector must end in a convolution to %d channels at 1/%d size",
                    DETECTOR_CHANNELS, DETECTOR_SQUARE);
    return OCRPREP_OK;
}

static ocrprep_status read_classifier(reader *in, const char *name, network_recipe *network, ocrprep_error *error)
{
    TRY(read_network(in, name, 1, network, error));
    const map_recipe *votes = &network->maps[network->count - 1];
    if (votes->channels != WINDOW_HEIGHT >> votes->halvings)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the %s must end in a map with as many channels as rows", name);
    return OCRPREP_OK;
}

ocrprep_status weights_parse(const uint8_t *bytes, size_t size, weights_file *file, ocrprep_error *error)
{
    if (size < sizeof MAGIC || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return FAIL(error, OCRPREP_BAD_DATA, "not an ocrprep weights file");
    reader in = {bytes + sizeof MAGIC, size - sizeof MAGIC};
    struct {
        uint32_t version, flags;
    } header;
    TRY(read_into(&in, &header, sizeof header, error));
    if (header.version != FORMAT_VERSION)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the weights file has version %u; this release reads version %d",
                    header.version, FORMAT_VERSION);
    if (header.flags & ~(uint32_t)(FLAG_DOUBLED_ANGLE | FLAG_VERIFIER))
        return FAIL(error, OCRPREP_UNSUPPORTED, "the weights file has unknown flags, %#x", header.flags);
    file->doubled_angle = header.flags & FLAG_DOUBLED_ANGLE;
    TRY(read_detector(&in, &file->detector, error));
    TRY(read_classifier(&in, "classifier", &file->upright, error));
    file->verifier.count = 0;
    if (header.flags & FLAG_VERIFIER)
        TRY(read_classifier(&in, "verifier", &file->verifier, error));
    if (in.left)
        return FAIL(error, OCRPREP_BAD_DATA, "%zu bytes follow the last layer of the weights file", in.left);
    return OCRPREP_OK;
}

void weights_decode(const map_recipe *map, int inputs, int pitch, const float *gains, float *weights, float *bias)
{
    enum { RUN = 4 }; /* a fixed count, which compilers turn into vector code */
    float scales[WEIGHTS_MOST_CHANNELS] = {0};
    int16_t row[WEIGHTS_MOST_CHANNELS] = {0};
    memset(bias, 0, pitch * sizeof *bias);
    for (int i = 0; i < map->channels; i++) {
        float gain = gains ? gains[i] : 1;
        scales[i] = gain * float_at(map->scales, i);
        bias[i] = gain * float_at(map->bias, i);
    }
    size_t row_bytes = map->channels * sizeof *row;
    for (int y = 0; y < map->size * map->size * inputs; y++) {
        memcpy(row, map->weights + y * row_bytes, row_bytes);
        for (int first = 0; first < pitch; first += RUN, weights += RUN) {
            for (int i = 0; i < RUN; i++)
                weights[i] = scales[first + i] * row[first + i];
        }
    }
}
