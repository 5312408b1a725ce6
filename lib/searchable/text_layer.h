/* A page's words as invisible text, in PDF's drawing commands. */
#ifndef SEARCHABLE_TEXT_LAYER_H
#define SEARCHABLE_TEXT_LAYER_H

#include "core/buffer.h"
#include "core/page.h"

/* Start with {0}. */
typedef struct text_layer {
    buffer commands; /* in the page's pixels, with y running down */
    uint32_t planes; /* a bit for each plane of Unicode whose font they use; 0 if the page has no text */
} text_layer;

ocrprep_status text_layer_make(const ocrprep_page *page, text_layer *layer, ocrprep_error *error);

/* Adds six numbers and a command, such as "cm". */
void pdf_add_matrix(buffer *out, const double matrix[6], const char *command);

#endif
