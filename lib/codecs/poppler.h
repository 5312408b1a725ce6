/* Running poppler's programs on a PDF. */
#ifndef CODECS_POPPLER_H
#define CODECS_POPPLER_H

#include "codecs/child.h"
#include "codecs/format.h"

/* document_run_poppler(), which also gives the program's complaints. */
ocrprep_status poppler_run(const ocrprep_document *document, const char *const *arguments, size_t limit, buffer *output,
                           child_result *result, ocrprep_error *error);

typedef struct poppler_fault {
    char text[250]; /* empty if there is none */
} poppler_fault;

/* The first error among the complaints that is not also in `known`. Warnings, and fontconfig's remarks, do not count.
 */
poppler_fault poppler_first_fault(const char *complaints, const char *known);

#endif
