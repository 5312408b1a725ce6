/* The built-in reader as a recogniser. */
#ifndef READ_BUILTIN_RECOGNIZER_H
#define READ_BUILTIN_RECOGNIZER_H

#include "net/reader.h"
#include "read/recognizer.h"

/* It borrows the network. */
recognizer builtin_recognizer(reader_net *net);

/* Fills in an empty reading from the network's frames, for a line of `width` pixels. */
ocrprep_status builtin_decode(const reader_facts *facts, const reader_frame *frames, int count, int width,
                              line_reading *reading, ocrprep_error *error);

#endif
