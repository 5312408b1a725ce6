/* Memory for ONNX Runtime's tensors, shared by all models and threads.
 *
 * Its own arena keeps about twice what a detector ever has in use, and without one a third of the time goes to page
 * faults. Here a large block is put together from the huge pages of freed ones, which are moved and not copied. So no
 * more is held than was once in use at the same time, and nothing is faulted in twice. */
#ifndef ONNX_RUNTIME_TENSOR_MEMORY_H
#define ONNX_RUNTIME_TENSOR_MEMORY_H

#include <stddef.h>

/* On a 64-byte boundary; NULL if memory ran out. */
void *tensor_memory_take(size_t size);
/* Accepts NULL. */
void tensor_memory_give(void *block);
/* Returns what is not in use to the system, until `size` bytes have gone. */
void tensor_memory_trim(size_t size);

#endif
