/* A label's text and type, as a reader finds them. */
#ifndef LABELS_FIELDS_TEXT_H
#define LABELS_FIELDS_TEXT_H

#include "core/page.h"

#define IGNORE_MARK "###"
#define DEFAULT_TYPE "text"
#define DOUBT_UNCLEAR "marked as unclear"

/* A soft hyphen is drawn only at the end of a line. There it becomes "-", and elsewhere it is dropped. */
void show_soft_hyphens(char *text);

/* NULL and "" are no text. The origin is a person's, and a text that says "[illegible]" gets a doubt. */
ocrprep_status label_set_text(ocrprep_region *region, const char *text, ocrprep_error *error);
/* The same, for text that a machine read with this confidence, from 0 to 1, unless that is NAN. */
ocrprep_status label_set_read_text(ocrprep_region *region, const char *text, double confidence, ocrprep_error *error);
/* The same, where "###" marks the region to be ignored, or stands for an illegible part of its text. */
ocrprep_status label_set_marked_text(ocrprep_region *region, const char *text, ocrprep_error *error);
bool is_ignore_mark(const char *text);

/* Whether a class, flag or attribute of this name means that its region is to be ignored, as "illegible" does. */
bool name_means_ignore(const char *name);
/* NULL, "" and "text" are no type. */
ocrprep_status label_set_type(ocrprep_region *region, const char *type, ocrprep_error *error);

#endif
