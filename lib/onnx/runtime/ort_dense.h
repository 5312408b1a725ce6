/* Dense blocks as an operator of our own, which ONNX Runtime calls on its threads. */
#ifndef ONNX_RUNTIME_ORT_DENSE_H
#define ONNX_RUNTIME_ORT_DENSE_H

#include "onnx/rewrite/dense_block.h"
#include "onnx/runtime/ort.h"

typedef struct dense_operator {
    ort_operator functions; /* first, since the runtime hands back their address */
    dense_blocks blocks;
    OrtCustomOpDomain *domain;
} dense_operator;

/* Lets a session with these options use the blocks. The struct must stay in its place, and outlive that session. */
ocrprep_status dense_operator_offer(dense_operator *self, OrtSessionOptions *options, ocrprep_error *error);
void dense_operator_clear(dense_operator *self);

#endif
