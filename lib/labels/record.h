/* A page as one line of JSON: what `jsonl` prints and what journals and manifests hold.
 * A record that is written, read and written again is the same bytes. */
#ifndef LABELS_RECORD_H
#define LABELS_RECORD_H

#include <jansson.h>

#include "core/buffer.h"
#include "core/page.h"

/* Appends the JSON object, with no line end. */
void record_write(buffer *out, const ocrprep_page *page);

/* Reads a record exactly as it stands. Unknown keys are passed over, so a record may carry more. `points` that are not
 * four corners become the region's outline. The caller adds the file and line to a message. */
ocrprep_status record_read(const char *text, size_t size, ocrprep_page **page, ocrprep_error *error);
/* The same, for a record that json_parse() has parsed. */
ocrprep_status record_from_json(const json_t *object, ocrprep_page **page, ocrprep_error *error);

#endif
