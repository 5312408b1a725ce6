/* An ONNX file's graph, in memory, for changes before ONNX Runtime gets it. */
#ifndef ONNX_REWRITE_GRAPH_H
#define ONNX_REWRITE_GRAPH_H

#include "core/buffer.h"
#include "onnx/export/graph.h"

typedef Onnx__NodeProto onnx_node;
typedef Onnx__TensorProto onnx_constant;

typedef struct onnx_graph {
    Onnx__ModelProto *model;
    Onnx__GraphProto *net;
    graph_builder parts; /* owns all that the model points to, so that parts can be shared and replaced freely */
} onnx_graph;

/* Reads into a zeroed graph, which the caller clears. Its Constant nodes become constants, and its Identity nodes go.
 * False if the file is no plain model, and must be left to the runtime. */
bool onnx_read(onnx_graph *graph, const char *path);
/* Leaves out the dropped nodes, and the constants that nothing uses. Fails if memory ran out, now or before. */
ocrprep_status onnx_write(onnx_graph *graph, buffer *file, ocrprep_error *error);
void onnx_clear(onnx_graph *graph);

/* Of ONNX's own operators, and with one output. */
bool node_has_type(const onnx_node *node, const char *type);

/* The same, and with an input. Accepts NULL. */
static inline bool node_is(const onnx_node *node, const char *type)
{
    return node && node_has_type(node, type) && node->n_input > 0;
}

/* NULL if it has none of that name. */
const Onnx__AttributeProto *node_attribute(const onnx_node *node, const char *name);
int64_t node_integer(const onnx_node *node, const char *name, int64_t fallback);
bool node_says(const onnx_node *node, const char *name, const char *text);
/* Of a node with two inputs, the one that is not `value`. NULL for any other node. */
const char *node_other_input(const onnx_node *node, const char *value);
void node_drop(onnx_node *node);

/* The constant of this name, which may be NULL, if it has at least one element and all are floats in `raw_data`. */
const onnx_constant *onnx_floats(const onnx_graph *graph, const char *name);
/* The weights of a convolution of images, if they are such a constant. NULL for any other node, or for none. */
const onnx_constant *conv_kernel(const onnx_graph *graph, const onnx_node *conv);
/* How often nodes take the value, or the graph gives it out. */
size_t onnx_uses(const onnx_graph *graph, const char *value);
/* The node that gives the value, or NULL. */
onnx_node *onnx_maker(const onnx_graph *graph, const char *value);
/* The first node that takes the value, or NULL. */
onnx_node *onnx_user(const onnx_graph *graph, const char *value);
/* The node that takes this one's result, if nothing else uses it. Accepts NULL. */
onnx_node *onnx_next(const onnx_graph *graph, const onnx_node *node);
bool onnx_gives(const onnx_graph *graph, const char *value);

/* These note in the graph when memory runs out, and are then NULL or false. */

/* Zeroed, and the graph's. */
void *onnx_take(onnx_graph *graph, size_t size);
/* Adds a pointer to one of the model's arrays of pointers, given by its address. */
bool onnx_append(onnx_graph *graph, void *array, size_t *count, void *item);
/* Adds a list of `count` floats or 64-bit integers, which is a copy of `values`, or zeros if that is NULL. */
onnx_constant *onnx_add_constant(onnx_graph *graph, ocrprep_type type, size_t count, const void *values);
/* Adds a node of two inputs, either of which may be NULL for lack of memory, and returns its result: `output`, or a new
 * name if that is NULL. It comes last in the list, since the runtime sorts the nodes itself. */
char *onnx_add_node(onnx_graph *graph, const char *type, char *first, char *second, char *output);
char *onnx_new_name(onnx_graph *graph);

#endif
