#ifndef LABELS_TEXTS_PDF_WORDS_H
#define LABELS_TEXTS_PDF_WORDS_H

#include "codecs/document.h"
#include "core/page.h"

/* Adds the words of a PDF page's text layer to `words`, whose `number` says which page, in pixels of its rendering.
 * A word that cannot be trusted has a `doubt` and no text. */
ocrprep_status pdf_read_words(const ocrprep_document *document, const page_facts *facts, ocrprep_page *words,
                              ocrprep_error *error);

#endif
