/* The processes of the program ocrprep-pdf that have one PDF open. Each thread that reads a page borrows one, so a file
 * is opened once for each thread, however many pages it has. A page that crashes or hangs poppler costs only itself. */
#ifndef CODECS_PDF_HELPERS_H
#define CODECS_PDF_HELPERS_H

#include <pthread.h>

#include "codecs/pdf/child.h"
#include "codecs/pdf/protocol.h"

typedef struct pdf_helper pdf_helper;

/* Start with {descriptor, seconds, PTHREAD_MUTEX_INITIALIZER}. */
typedef struct pdf_helpers {
    int descriptor;
    double seconds; /* for each request */
    pthread_mutex_t lock;
    pdf_helper *idle;
    char *known_complaints; /* about the whole file: those of PDF_COUNT, which any later request may repeat */
} pdf_helpers;

typedef struct pdf_answer {
    buffer bytes;    /* the caller frees these, also after a failure */
    char fault[250]; /* the first error that poppler reported and got past; empty if there is none */
} pdf_answer;

/* The first request is PDF_COUNT. After it, several threads may ask at once. `limit` is on the answer's bytes. */
ocrprep_status pdf_ask(pdf_helpers *helpers, pdf_request request, size_t limit, pdf_answer *answer,
                       ocrprep_error *error);
void pdf_helpers_end(pdf_helpers *helpers);

#endif
