/* Texts from the glyphs that a PDF page draws. */
#ifndef LABELS_TEXTS_PDF_TEXT_LAYER_H
#define LABELS_TEXTS_PDF_TEXT_LAYER_H

#include "codecs/document.h"
#include "core/page.h"
#include "net/builtin.h"

/* Gives each region that is not skipped its text or a doubt, and its `words` too if they are wanted. `image` and
 * `facts` are what document_read() gave. */
ocrprep_status text_layer_apply(builtin *networks, bool with_words, const ocrprep_document *document,
                                const page_facts *facts, ocrprep_view image, ocrprep_page *page, ocrprep_error *error);

#endif
