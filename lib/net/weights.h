/* The weights file, which describes the built-in networks. docs/network.md gives its format. */
#ifndef NET_WEIGHTS_H
#define NET_WEIGHTS_H

#include "ocrprep/core.h"

enum {
    WEIGHTS_MOST_BYTES = 16 << 20,
    WEIGHTS_MOST_MAPS = 48, /* of one network, its picture among them */
    WEIGHTS_MOST_CHANNELS = 256,
    WEIGHTS_MOST_HALVINGS = 5,

    /* The detector's last map: for each square of pixels, their line logits, their word logits, and one direction. */
    DETECTOR_SQUARE = 4,
    DETECTOR_LOGITS = 2 * DETECTOR_SQUARE * DETECTOR_SQUARE,
    DETECTOR_CHANNELS = DETECTOR_LOGITS + 2,

    WINDOW_HEIGHT = 32, /* of a classifier's picture */
    WINDOW_WIDTH = 128,
    WINDOW_SIZE = WINDOW_HEIGHT * WINDOW_WIDTH,
};

typedef enum map_kind { MAP_PICTURE, MAP_CONVOLUTION, MAP_UPSAMPLE_ADD } map_kind;

/* How one map is made from earlier ones. */
typedef struct map_recipe {
    map_kind kind;
    int source;
    int other; /* the map that is added last, or 0 for none */
    int channels;
    int halvings; /* of the picture's sides */
    /* Only for a convolution. The numbers stay in the file, unaligned. */
    int size, stride;
    bool relu;
    const uint8_t *scales, *bias, *weights;
} map_recipe;

/* Map 0 is the picture, which only map 1 reads. The last map is the result. */
typedef struct network_recipe {
    int count;
    map_recipe maps[WEIGHTS_MOST_MAPS];
} network_recipe;

typedef struct weights_file {
    bool doubled_angle;
    network_recipe detector, upright;
    network_recipe verifier; /* its count is 0 in a file that has none */
} weights_file;

/* Checks everything that running the networks relies on. `file` points into `bytes`. */
ocrprep_status weights_parse(const uint8_t *bytes, size_t size, weights_file *file, ocrprep_error *error);

/* Writes a convolution's weights as [tap][input][pitch] and its bias as [pitch], with zeros in the spare channels.
 * `gains`, if not NULL, multiplies each output channel. */
void weights_decode(const map_recipe *map, int inputs, int pitch, const float *gains, float *weights, float *bias);

/* The file that is compiled in. */
extern const uint8_t builtin_weights[];
extern const uint32_t builtin_weights_size;

#endif
