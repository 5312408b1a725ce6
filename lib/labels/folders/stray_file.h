/* Files in no known format. In a folder, a README is passed over, but labels that are left out are a failure. */
#ifndef LABELS_FOLDERS_STRAY_FILE_H
#define LABELS_FOLDERS_STRAY_FILE_H

#include "core/text.h"

/* By its name, or by the coordinates in it. */
bool stray_file_holds_labels(const char *path, const char *text);
/* Whether one of the sorted `paths` next to the one at `index` differs from it only in its extension, as a page's
 * plain text does from its PAGE file. */
bool stray_file_has_twin(const text_list *paths, size_t index);
/* Fails with a message that shows how the text starts, and the likely cause. */
ocrprep_status stray_file_refuse(const char *text, ocrprep_error *error);

#endif
