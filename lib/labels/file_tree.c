#include "labels/file_tree.h"

#include <fts.h>
#include <string.h>

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static ocrprep_status visit_entry(const FTSENT *entry, tree_visitor *visit, void *context, ocrprep_error *error)
{
    int kind = entry->fts_info;
    if (entry->fts_level > 0 && entry->fts_name[0] == '.')
        return OCRPREP_END;
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
        return FAIL(error, OCRPREP_IO, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    return kind == FTS_F || kind == FTS_D ? visit(context, entry->fts_path, kind == FTS_D, error) : OCRPREP_OK;
}

ocrprep_status file_tree_visit(const char *path, tree_visitor *visit, void *context, ocrprep_error *error)
{
    FTS *walk = fts_open((char *const[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk)
        return FAIL_ERRNO(error, "cannot read %s", path);
    ocrprep_status status = OCRPREP_OK;
    for (FTSENT *entry; status == OCRPREP_OK && (entry = fts_read(walk));) {
        status = visit_entry(entry, visit, context, error);
        if (status == OCRPREP_END) {
            fts_set(walk, entry, FTS_SKIP);
            status = OCRPREP_OK;
        }
    }
    fts_close(walk);
    return status;
}
