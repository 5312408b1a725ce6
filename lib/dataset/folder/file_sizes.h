/* A page's files are not flushed, so a power cut can spare its `done` line and take them. Their sizes show it. */
#ifndef DATASET_FOLDER_FILE_SIZES_H
#define DATASET_FOLDER_FILE_SIZES_H

#include "dataset/folder/ledger.h"
#include "dataset/page/page_output.h"

/* Notes the size of each file, once all are made. */
ocrprep_status file_sizes_note(page_output *output, ocrprep_error *error);
/* Whether a page that is done has files missing or cut short. One with a file that someone has edited counts as whole,
 * because doing it again would undo their work. */
ocrprep_status file_sizes_check(const char *folder, ledger *book, const ledger_page *page, bool *damaged,
                                ocrprep_error *error);

#endif
