/* Where a label's text came from. Other programs' formats have no field for that, so we add an origin tag such as
 * "model.3f9c21d0" where they allow one: under a key of our own, or at the end of an id. Its digits are a hash of the
 * text. Editors keep such keys and ids, so the hash shows whether a person has since changed the text. */
#ifndef LABELS_FIELDS_ORIGIN_H
#define LABELS_FIELDS_ORIGIN_H

#include "core/page.h"

#define ORIGIN_KEY "ocrprep_origin"

typedef struct origin_tag {
    char text[32];
} origin_tag;

const char *origin_tag_make(const char *origin, const char *text, origin_tag *tag);
/* NULL for a region with no text. */
const char *origin_tag_of(const ocrprep_region *region, origin_tag *tag);
/* The same, and also NULL for a person's text that would be read as such with no tag. */
const char *origin_tag_if_needed(const ocrprep_region *region, origin_tag *tag);

/* These leave a region with no text alone. */

/* Takes the origin from the tag that `text` ends in, if it does. `text` may be NULL. */
ocrprep_status label_apply_origin_tag(ocrprep_region *region, const char *text, ocrprep_error *error);
/* The file says that a machine read the text. */
ocrprep_status label_set_guessed(ocrprep_region *region, ocrprep_error *error);
/* The file says that a person checked the text, so the machine's confidence in it is dropped. */
ocrprep_status label_set_confirmed(ocrprep_region *region, ocrprep_error *error);

#endif
