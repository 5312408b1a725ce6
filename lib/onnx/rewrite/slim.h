/* Three changes to a detector's graph, at the places where PP-OCR's hold the most memory. Only rounding differs.
 *
 *     conv(concat(a, b)) becomes conv(a) + conv(b), which needs no joined copy.
 *     x + x * gate becomes x * (1 + gate), where the gate is one number for each channel.
 *     x + resize(b), to twice b's size, repeats only b's columns, and adds each row to two of x's. */
#ifndef ONNX_REWRITE_SLIM_H
#define ONNX_REWRITE_SLIM_H

#include "onnx/rewrite/graph.h"

void onnx_slim(onnx_graph *graph);

#endif
