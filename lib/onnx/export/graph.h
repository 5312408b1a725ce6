/* Building an ONNX graph. Values are known by their names. A failed allocation is remembered, to be checked at the end.
 */
#ifndef ONNX_EXPORT_GRAPH_H
#define ONNX_EXPORT_GRAPH_H

#include <onnx.pb-c.h>

#include "ocrprep/image.h"

#define LEAST_OPSET 7

typedef struct pointer_list {
    void **items;
    size_t count, capacity;
} pointer_list;

/* Start with {.opset = ...}. */
typedef struct graph_builder {
    int opset;
    int least_opset;               /* what the nodes need: see graph_needs() */
    const Onnx__GraphProto *other; /* whose names must be left alone; or NULL */
    pointer_list nodes, constants;
    pointer_list memory;
    unsigned serial; /* of the last name */
    bool failed;
} graph_builder;

/* Zeroed memory that lasts until graph_free(); NULL on failure. */
void *graph_alloc(graph_builder *self, size_t count, size_t item_size);
void graph_append(graph_builder *self, pointer_list *list, void *item);
void graph_free(graph_builder *self);

/* `wanted`, with a number after it if the other graph has that name. */
char *graph_name(graph_builder *self, const char *wanted);
/* Notes that the nodes being added do not exist before this opset. */
void graph_needs(graph_builder *self, int opset);

/* Adds a node, and returns the name of its one output. */
#define NODE(self, type, ...) graph_node(self, type, (const char *const[]){__VA_ARGS__, NULL})
const char *graph_node(graph_builder *self, const char *type, const char *const *inputs);

/* Each gives the last node an attribute. Names and texts are borrowed. */
void with_integer(graph_builder *self, const char *name, int64_t value);
void with_integers(graph_builder *self, const char *name, const int64_t *values, size_t count);
void with_real(graph_builder *self, const char *name, float value);
void with_text(graph_builder *self, const char *name, const char *value);

/* The data is copied. */
const char *graph_constant(graph_builder *self, ocrprep_type type, int rank, const int64_t *shape, const void *data);
const char *graph_integers(graph_builder *self, const int64_t *values, size_t count);
/* Of rank 0, and uint8, float32 or float64. */
const char *graph_scalar(graph_builder *self, ocrprep_type type, double value);

const char *graph_cast(graph_builder *self, const char *value, ocrprep_type type);
const char *graph_gather(graph_builder *self, const char *value, const char *indexes, int axis);
/* Squeeze or Unsqueeze, of axis 0. */
const char *graph_front_axis(graph_builder *self, const char *type, const char *value);

/* Describes an input or output. A side of -1 is open, and is called open_names[axis]. NULL on failure. */
Onnx__ValueInfoProto *graph_value_info(graph_builder *self, const char *name, int type, int rank, const int64_t *shape,
                                       const char *const *open_names);

#endif
