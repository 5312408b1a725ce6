/* The weights file, which describes the built-in networks. docs/network.md gives its format. */
#ifndef NET_WEIGHTS_H
#define NET_WEIGHTS_H

#include "net/ngrams.h"

enum {
    WEIGHTS_MOST_BYTES = 16 << 20,
    WEIGHTS_MOST_MAPS = 48, /* of one network, its picture among them */
    WEIGHTS_MOST_CHANNELS = 256,
    WEIGHTS_MOST_HALVINGS = 5,

    /* The detector's last map: for each square of pixels, their line logits, their word logits, and one direction. */
    DETECTOR_SQUARE = 4,
    DETECTOR_LOGITS = 2 * DETECTOR_SQUARE * DETECTOR_SQUARE,
    DETECTOR_CHANNELS = DETECTOR_LOGITS + 2,

    CLASSIFIER_MOST_LOGITS = 4,
    WINDOW_HEIGHT = 32, /* of a classifier's picture */
    WINDOW_WIDTH = 128,
    WINDOW_SIZE = WINDOW_HEIGHT * WINDOW_WIDTH,
    WINDOWS_AT_ONCE = 6, /* through a classifier: enough tiles for the smallest maps, and few enough for the cache */

    READER_HEIGHT = 32,         /* of the reader's picture */
    READER_MOST_LAYERS = 32,    /* along the frames */
    READER_MOST_OUTPUTS = 4096, /* of such a layer, and so of classes */
    READER_MOST_DILATION = 32,
};

/* A convolution's numbers, which stay in the file, unaligned. */
typedef struct stored_numbers {
    int rows, outputs; /* a row has the weights of one input of one tap */
    const uint8_t *scales, *bias, *weights;
} stored_numbers;

typedef enum map_kind { MAP_PICTURE, MAP_CONVOLUTION, MAP_UPSAMPLE_ADD } map_kind;

/* How one map is made from earlier ones. */
typedef struct map_recipe {
    map_kind kind;
    int source;
    int other; /* the map that is added last, or 0 for none */
    int channels;
    int halvings; /* of the picture's sides */
    /* Only for a convolution. */
    int size, stride;
    bool relu;
    stored_numbers numbers;
} map_recipe;

/* Map 0 is the picture, which only map 1 reads. The last map is the result. */
typedef struct network_recipe {
    int count;
    map_recipe maps[WEIGHTS_MOST_MAPS];
} network_recipe;

/* A layer along the frames of a line. It reads the layer before it. */
typedef struct frame_recipe {
    int taps, dilation;
    bool relu, residual;
    stored_numbers numbers;
} frame_recipe;

typedef struct reader_recipe {
    float score_power;       /* a text's score is its probability to this power */
    int classes;             /* with the blank, which is class 0 */
    const uint8_t *alphabet; /* for weights_character() */
    network_recipe stem;     /* each column of its last map is a frame */
    int count;
    frame_recipe layers[READER_MOST_LAYERS];
    ngram_table language;
} reader_recipe;

/* The count of a network that the file lacks is 0. The first two come together. */
typedef struct weights_file {
    bool doubled_angle;
    network_recipe detector, upright, verifier;
    reader_recipe reader;
} weights_file;

/* Checks everything that running the networks relies on. `file` points into `bytes`. */
ocrprep_status weights_parse(const uint8_t *bytes, size_t size, weights_file *file, ocrprep_error *error);

/* Writes the weights as [row][pitch] and the bias as [pitch], with zeros for the spare outputs. `gains`, if not NULL,
 * multiplies each output. */
void weights_decode(const stored_numbers *numbers, int pitch, const float *gains, float *weights, float *bias);
/* The code point of a class other than the blank. */
int32_t weights_character(const reader_recipe *reader, int class);

/* The two files that are compiled in: the detector with its classifiers, and the reader. */
extern const uint8_t builtin_weights[], reader_weights[];
extern const uint32_t builtin_weights_size, reader_weights_size;

#endif
