/* The 8-connected parts of a set of pixels. */
#ifndef GEOMETRY_COMPONENTS_H
#define GEOMETRY_COMPONENTS_H

#include "geometry/spans.h"

/* Gives each span the number of its part, from 0 and in order of the parts' first pixels. The caller frees *parts. */
ocrprep_status spans_number_parts(const span_list *spans, size_t **parts, size_t *part_count, ocrprep_error *error);

#endif
