#include "labels/own_folder.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static bool folder_holds(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

ocrprep_status refuse_unfinished_run(const char *folder, ocrprep_error *error)
{
    if (folder_holds(folder, MANIFEST_FILE) || !folder_holds(folder, RUN_FILE) || !folder_holds(folder, JOURNAL_FOLDER))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s has no manifest yet: finish its run with --resume or, after shards, with 'ocrprep merge'", folder);
}
