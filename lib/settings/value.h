/* One setting's value, from text to its field. */
#ifndef SETTINGS_VALUE_H
#define SETTINGS_VALUE_H

#include "settings/table.h"

/* Checks `text`, puts it in `texts` in its one spelling, and sets `field`, which may borrow from `texts`. */
ocrprep_status setting_store(const setting *row, const char *text, bool append, text_list *texts, void *field,
                             ocrprep_error *error);

#endif
