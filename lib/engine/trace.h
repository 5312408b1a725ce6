/* --trace: writes what each step of the chain made of a page, into a new folder. It never replaces a file. */
#ifndef ENGINE_TRACE_H
#define ENGINE_TRACE_H

#include "detect/tracer.h"

/* Makes a folder for the page in `parent`. `trace` borrows the page and the image, and needs trace_free() even if this
 * fails. */
ocrprep_status trace_open(const char *parent, const ocrprep_page *page, ocrprep_view image, tracer *trace,
                          ocrprep_error *error);
/* Writes the picture of the page's regions, and the table of all steps. */
ocrprep_status trace_finish(const tracer *trace, ocrprep_error *error);
/* It accepts a zeroed tracer. */
void trace_free(tracer *trace);

#endif
