/* Running poppler's programs on a PDF. */
#ifndef CODECS_POPPLER_H
#define CODECS_POPPLER_H

#include "codecs/child.h"
#include "codecs/format.h"

/* document_run_poppler(). After a success, result->complaints is the first thing that poppler found wrong, if any. */
ocrprep_status poppler_run(const ocrprep_document *document, const char *const *arguments, size_t limit, buffer *output,
                           child_result *result, ocrprep_error *error);

#endif
