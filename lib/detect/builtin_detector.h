/* The built-in network as a detector. */
#ifndef DETECT_BUILTIN_DETECTOR_H
#define DETECT_BUILTIN_DETECTOR_H

#include "detect/detector.h"
#include "net/builtin.h"

/* It borrows `net`. */
text_detector builtin_detector(builtin *net);

#endif
