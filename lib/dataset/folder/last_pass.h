/* The last pass: from the journals to the manifest, to what the layout gathers, and to one summary journal. */
#ifndef DATASET_FOLDER_LAST_PASS_H
#define DATASET_FOLDER_LAST_PASS_H

#include <jansson.h>
#include <stdatomic.h>

#include "core/page.h"
#include "labels/own_folder.h"
#include "settings/settings.h"
#include "store/journal.h"

/* How a last pass reports, and how it is stopped. */
typedef struct pass_watcher {
    void *context;
    /* Each page as the manifest has it. */
    ocrprep_status (*page)(void *context, const ocrprep_page *page, const json_t *notes, ocrprep_error *error);
    text_list *messages;
    const atomic_bool *stop;
} pass_watcher;

/* The caller holds the folder's lock, and no other process works in it. With `summarise`, the listed journals are
 * replaced by one, whose bytes do not depend on how the work was divided or interrupted. */
ocrprep_status last_pass_run(const char *folder, const char *journals, const journal_list *list,
                             const ocrprep_settings *settings, bool summarise, const pass_watcher *watcher,
                             ocrprep_error *error);

/* These parse the text of a journal's record. *notes may come back NULL. */
ocrprep_status stored_notes_read(const char *text, json_t **notes, ocrprep_error *error);
ocrprep_status stored_record_read(const char *text, ocrprep_page **page, json_t **notes, ocrprep_error *error);

#endif
