/* The built-in reader as a recogniser. */
#ifndef READ_BUILTIN_RECOGNIZER_H
#define READ_BUILTIN_RECOGNIZER_H

#include "net/reader.h"
#include "read/recognizer.h"

/* The value of the setting "recognizer" that stands for the built-in reader. */
#define BUILTIN_RECOGNIZER "builtin"

/* It borrows the network. */
recognizer builtin_recognizer(reader_net *net);

/* Fills in an empty reading from the network's frames, for a line of `width` pixels. */
ocrprep_status builtin_decode(const reader_facts *facts, const reader_frame *frames, int count, int width,
                              line_reading *reading, ocrprep_error *error);

/* Natural logarithms of probabilities. */
typedef struct label_odds {
    double of_reading, of_label;
} label_odds;

/* Reads a whole crop into an empty reading, and weighs a label against that. A character that the reader does not know
 * may stand for any. */
ocrprep_status builtin_weigh_label(reader_net *net, ocrprep_view crop, const char *label, line_reading *reading,
                                   label_odds *odds, ocrprep_error *error);

#endif
