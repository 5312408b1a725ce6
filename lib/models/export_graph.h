/* Building an ONNX graph. Values are known by their names. A failed allocation is remembered, to be checked at the end.
 */
#ifndef MODELS_EXPORT_GRAPH_H
#define MODELS_EXPORT_GRAPH_H

#include <onnx.pb-c.h>

#include "ocrprep/image.h"

#define LEAST_OPSET 7

typedef struct pointer_list {
    void **items;
    size_t count, capacity;
} pointer_list;

/* Start with {.opset = ...}. */
typedef struct graph {
    int opset;
    int least_opset;               /* what the nodes need: see graph_needs() */
    const Onnx__GraphProto *other; /* whose names must be left alone; or NULL */
    pointer_list nodes, constants;
    pointer_list memory;
    unsigned serial; /* of the last name */
    bool failed;
} graph;

/* Zeroed memory that lasts until graph_free(); NULL on failure. */
void *graph_alloc(graph *self, size_t count, size_t item_size);
void graph_append(graph *self, pointer_list *list, void *item);
void graph_free(graph *self);

/* `wanted`, with a number after it if the other graph has that name. */
char *graph_name(graph *self, const char *wanted);
/* Notes that the nodes being added do not exist before this opset. */
void graph_needs(graph *self, int opset);

/* Adds a node, and returns the name of its one output. */
#define NODE(self, type, ...) graph_node(self, type, (const char *const[]){__VA_ARGS__, NULL})
const char *graph_node(graph *self, const char *type, const char *const *inputs);

/* Each gives the last node an attribute. Names and texts are borrowed. */
void with_integer(graph *self, const char *name, int64_t value);
void with_integers(graph *self, const char *name, const int64_t *values, size_t count);
void with_real(graph *self, const char *name, float value);
void with_text(graph *self, const char *name, const char *value);

/* The data is copied. */
const char *graph_constant(graph *self, ocrprep_type type, int rank, const int64_t *shape, const void *data);
const char *graph_integers(graph *self, const int64_t *values, size_t count);
/* Of rank 0, and uint8, float32 or float64. */
const char *graph_scalar(graph *self, ocrprep_type type, double value);

const char *graph_cast(graph *self, const char *value, ocrprep_type type);
const char *graph_gather(graph *self, const char *value, const char *indexes, int axis);
/* Squeeze or Unsqueeze, of axis 0. */
const char *graph_front_axis(graph *self, const char *type, const char *value);

/* Describes an input or output. A side of -1 is open, and is called open_names[axis]. NULL on failure. */
Onnx__ValueInfoProto *graph_value_info(graph *self, const char *name, int type, int rank, const int64_t *shape,
                                       const char *const *open_names);

#endif
