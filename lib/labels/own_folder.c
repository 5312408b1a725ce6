#include "labels/own_folder.h"

#include "core/file.h"

ocrprep_status refuse_unfinished_run(const char *folder, ocrprep_error *error)
{
    if (folder_holds(folder, MANIFEST_FILE, NULL) || !folder_holds(folder, RUN_FILE, NULL) ||
        !folder_holds(folder, JOURNAL_FOLDER, NULL))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s has no manifest yet: finish its run with --resume or, after shards, with 'ocrprep merge'", folder);
}
