/* What the chain works with. It borrows all of it, and any number of threads may use one at once. */
#ifndef DETECT_FINDER_H
#define DETECT_FINDER_H

#include "core/profile.h"
#include "detect/refine.h"
#include "net/builtin.h"

typedef struct text_finder {
    detect_options options;
    text_detector detector;
    window_classifier classifier;
    window_classifier verifier; /* its `classify` may be NULL */
    thread_pool *pool;          /* may be NULL */
    profile *profile;           /* may be NULL */
    tracer trace;
} text_finder;

/* A finder with the built-in networks and no tracer. */
text_finder builtin_finder(builtin *net, const detect_options *options, thread_pool *pool);

/* The first two stages, pre-handle and network, timed and traced. The caller frees *maps, even after a failure. */
ocrprep_status finder_maps(const text_finder *finder, const ocrprep_look *look, stopwatch *watch, ocrprep_maps **maps,
                           ocrprep_error *error);

#endif
