/* The built-in networks: the text detector, two classifiers of a box (which way up it is, and whether it is text), and
 * the reader.
 *
 * Once open, they serve any number of threads at once, and the results do not depend on the pool. */
#ifndef NET_BUILTIN_H
#define NET_BUILTIN_H

#include "core/image.h"
#include "core/threads.h"
#include "kernels/cpu.h"
#include "net/reader.h"

enum {
    BUILTIN_LOGIT_STEPS = 16,     /* of a stored logit, in one unit */
    BUILTIN_DIRECTION_STEPS = 64, /* likewise */
    BUILTIN_MOST_SIDE = 1 << 16,
};

typedef struct builtin builtin;

/* The networks that the file lacks, and all of them for a NULL path, are those that are compiled in. */
ocrprep_status builtin_open(const char *weights_path, builtin **net, ocrprep_error *error);
/* The bytes are not kept. The processor must support `level`. */
ocrprep_status builtin_open_bytes(const uint8_t *bytes, size_t size, cpu_level level, builtin **net,
                                  ocrprep_error *error);
void builtin_free(builtin *net);

/* Lays the reader out at the first call, so that it costs nothing unless it is used. It belongs to `net`. */
ocrprep_status builtin_reader(builtin *net, reader_net **reader, ocrprep_error *error);

/* Leaves out the reader. Equal fingerprints give equal results, bit for bit. */
uint64_t builtin_fingerprint(const builtin *net);
/* Whether the direction is (cos 2a, sin 2a) of the text's angle, rather than (cos a, sin a). */
bool builtin_doubles_angle(const builtin *net);
bool builtin_has_verifier(const builtin *net);

/* The caller's memory. Values saturate, a NULL plane is skipped, and strides are in bytes. */
typedef struct builtin_maps {
    int8_t *lines, *words; /* logits, at the image's size */
    size_t stride;
    int8_t *direction; /* a pair for each square of DETECTOR_SQUARE pixels, whole or partial */
    size_t direction_stride;
} builtin_maps;

/* `image` has 1 or 3 channels. Work memory is about 14 kB for each pixel of its width, at any height. */
ocrprep_status builtin_detect(builtin *net, thread_pool *pool, ocrprep_view image, const builtin_maps *maps,
                              ocrprep_error *error);

/* What the classifier's logits tell of a window, where they are above 0. The verifier has only the first. */
typedef enum window_logit {
    LOGIT_UPRIGHT,
    LOGIT_TEXT = LOGIT_UPRIGHT,
    LOGIT_RIGHT_TO_LEFT, /* its script is */
    LOGIT_VERTICAL,      /* it was cut along a column of upright characters */
    LOGIT_MIRRORED,
} window_logit;

/* Where to write each logit of each window, or NULL. A logit that the weights do not have is NaN, which is above
 * nothing. */
typedef struct logit_lists {
    float *of[CLASSIFIER_MOST_LOGITS];
} logit_lists;

/* Each window is WINDOW_HEIGHT x WINDOW_WIDTH standardised grey values. */
ocrprep_status builtin_classify(builtin *net, thread_pool *pool, const float *windows, size_t count, logit_lists logits,
                                ocrprep_error *error);
/* A logit for each window, above 0 if it shows text. Only for weights that have a verifier. */
ocrprep_status builtin_verify(builtin *net, thread_pool *pool, const float *windows, size_t count, float *logits,
                              ocrprep_error *error);

#endif
