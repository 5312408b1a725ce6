/* HEIF and JP2 files are made of boxes: a size, a type of four letters, and contents that may be further boxes. */
#ifndef CODECS_BOXES_H
#define CODECS_BOXES_H

#include "codecs/format.h"

typedef struct file_box {
    const uint8_t *bytes; /* its contents */
    size_t size;
    bool is_cut_off; /* it claims more than `size` */
} file_box;

/* Finds the next box of this type, or of any for NULL, in `rest`, which then holds what follows it. False if there is
 * none. */
bool box_take(file_box *rest, const char *type, file_box *found);

/* The first box of this type in `parent`. If there is none, its size is 0. */
file_box box_find(file_box parent, const char *type);

#endif
