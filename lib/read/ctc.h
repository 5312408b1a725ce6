/* From a recogniser's frames to characters, and how likely a text is. */
#ifndef READ_CTC_H
#define READ_CTC_H

#include "net/reader.h"
#include "read/recognizer.h"

/* The likeliest class at one place along a line. A classifier's line is one frame. */
typedef struct frame {
    int class;
    float probability;
    float place; /* of its centre, as in read_character */
} frame;

/* Greedy decoding: adds a character for each run of frames of one class other than the blank. */
ocrprep_status ctc_decode(const frame *frames, size_t count, const text_list *classes, int blank, line_reading *reading,
                          ocrprep_error *error);

enum { ANY_CLASS = -2 }; /* for a character of a text: it matches whichever class is likeliest, but for the blank */

/* The probability that the frames spell these characters, summed over all the ways in which they can: CTC's forward
 * algorithm. Before the first and after the last, the class `space` counts as a blank; it may be -1 for none. */
ocrprep_status ctc_probability(const reader_frame *frames, size_t frame_count, const read_character *text,
                               size_t length, int space, double *probability, ocrprep_error *error);

#endif
