/* What may become of a file that is in the way of a result. docs/files.md states the rule. */
#include <stdlib.h>

#include "core/file.h"
#include "store/content.h"
#include "store/state.h"

ocrprep_status rule_inspect(const ocrprep_store *store, const char *name, const char *path, found_state *found,
                            ocrprep_error *error)
{
    *found = (found_state){FILE_ABSENT};
    TRY(content_of_file(path, &found->content, error));
    if (found->content == CONTENT_NONE)
        return OCRPREP_OK;
    const recorded_file *same = file_record_match(&store->record, name, found->content);
    const recorded_file *recorded = same ? same : file_record_find(&store->record, name);
    found->state = same ? FILE_OURS : recorded ? FILE_EDITED : FILE_FOREIGN;
    found->recorded = recorded ? *recorded : (recorded_file){0};
    return OCRPREP_OK;
}

ocrprep_status store_inspect(ocrprep_store *store, const char *name, found_state *found, ocrprep_error *error)
{
    char *path = store_path(store, name);
    if (!path)
        return FAIL_MEMORY(error);
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = rule_inspect(store, name, path, found, error);
    pthread_mutex_unlock(&store->lock);
    free(path);
    return status;
}

/* Fails if the file that was found may not make way for a result of `source`. */
static ocrprep_status check_way(ocrprep_store *store, const char *path, const found_state *found, uint64_t source,
                                ocrprep_error *error)
{
    if (found->state == FILE_ABSENT)
        return OCRPREP_OK;
    TRY(store_spare_input(store, path, error));
    if (path_is_folder(path))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s already exists, and is a folder: choose another output", path);
    bool is_same = found->recorded.source == source && source != SOURCE_PIPE;
    bool is_others = !is_same && !((store->flags & STORE_ANY_SOURCE) && found->recorded.source);
    const char *reason = found->state == FILE_FOREIGN ? "ocrprep has no record of writing it"
                         : is_others                  ? "it was made from another input"
                         : found->state == FILE_EDITED && !(store->flags & STORE_FOR_BATCH) ? "it has been edited"
                                                                                            : NULL;
    if (!reason || (store->flags & OCRPREP_STORE_OVERWRITE))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s already exists, and %s (choose another output, or use --overwrite)",
                path, reason);
}

/* With no `source`, a file of ours will do whatever it was made from. */
static ocrprep_status check(ocrprep_store *store, const char *name, const uint64_t *source, ocrprep_error *error)
{
    TRY(store_check_name(store, name, error));
    char *path = store_path(store, name);
    if (!path)
        return FAIL_MEMORY(error);
    found_state found;
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = OCRPREP_OK;
    if (!name || (!source && file_record_find(&store->record, name)))
        status = store_spare_input(store, path, error);
    else if ((status = rule_inspect(store, name, path, &found, error)) == OCRPREP_OK)
        status = check_way(store, path, &found, source ? *source : 0, error);
    pthread_mutex_unlock(&store->lock);
    free(path);
    return status;
}

ocrprep_status store_check(ocrprep_store *store, const char *name, uint64_t source, ocrprep_error *error)
{
    return check(store, name, &source, error);
}

ocrprep_status store_check_foreign(ocrprep_store *store, const char *name, ocrprep_error *error)
{
    return check(store, name, NULL, error);
}

ocrprep_status ocrprep_store_check(ocrprep_store *store, const char *name, const char *input, ocrprep_error *error)
{
    uint64_t source;
    TRY(store_source(store, input, &source, error));
    return check(store, name, &source, error);
}

ocrprep_status rule_decide(ocrprep_store *store, change *next, ocrprep_error *error)
{
    const char *path = next->file.path;
    next->what = ACTION_REPLACE;
    if (!next->entry.name)
        return OCRPREP_OK;
    found_state found;
    TRY(rule_inspect(store, next->entry.name, path, &found, error));
    bool overwrites = store->flags & OCRPREP_STORE_OVERWRITE;
    if (found.content == next->entry.content && store_spare_input(store, path, NULL) == OCRPREP_OK) {
        bool is_on_record = found.state == FILE_OURS && found.recorded.source == next->entry.source &&
                            found.recorded.source_content == next->entry.source_content &&
                            found.recorded.options == next->entry.options;
        next->what = is_on_record ? ACTION_DISCARD : ACTION_ADOPT;
        return OCRPREP_OK;
    }
    bool has_nothing_new = found.recorded.content == next->entry.content || found.recorded.content == CONTENT_UNKNOWN;
    if (found.state == FILE_EDITED && has_nothing_new && !overwrites) {
        next->what = ACTION_DISCARD;
        return text_list_printf(&store->messages, error, "%s is not as ocrprep would write it, and stays as it is",
                                path);
    }
    ocrprep_error obstacle;
    if (check_way(store, path, &found, next->entry.source, &obstacle) == OCRPREP_OK) {
        next->what = found.state == FILE_ABSENT   ? ACTION_CREATE
                     : found.state == FILE_EDITED ? ACTION_SET_ASIDE
                                                  : ACTION_REPLACE;
        return OCRPREP_OK;
    }
    next->what = ACTION_DISCARD;
    if (store->flags & STORE_FOR_BATCH)
        return text_list_printf(&store->messages, error, "not written: %s", obstacle.message);
    store->refused = true;
    return FAIL(error, obstacle.status, "%s", obstacle.message);
}
