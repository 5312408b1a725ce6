/* Finds the layers of a graph that are faster as dense blocks, and puts a node of our own operator in their place.
 *
 *     A 1 x 1 convolution; then perhaps a GELU and a second one; then perhaps the sum with its input.
 *     A recogniser's end: a product with a matrix, and the softmax over its classes.
 *
 * Each layer takes in the additions and multiplications by constants that follow it. */
#ifndef ONNX_REWRITE_DENSE_H
#define ONNX_REWRITE_DENSE_H

#include "onnx/rewrite/dense_block.h"
#include "onnx/rewrite/graph.h"

#define DENSE_DOMAIN "ocrprep"
#define DENSE_OPERATOR "Dense"
#define DENSE_ATTRIBUTE "block" /* the node's place in the list */

/* These add to `blocks`, which the caller frees. */
void onnx_dense_convolutions(onnx_graph *graph, const dense_kernels *kernels, dense_blocks *blocks);
/* Returns the number of classes, or 0 if the graph does not end so. Its output is then as dense_block.h says. */
size_t onnx_dense_ending(onnx_graph *graph, const dense_kernels *kernels, dense_blocks *blocks);

#endif
