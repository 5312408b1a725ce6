#include "store/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "store/content.h"
#include "store/place.h"

/* Up to this many files are synced one by one, which does not wait for what other programs have written. */
#define FEW_FILES 8

/* What to do with a new file, given the one that has its name. */
typedef enum action {
    ACTION_CREATE,
    ACTION_REPLACE,
    ACTION_SET_ASIDE, /* the old file, and then create */
    ACTION_ADOPT,     /* the old file has the same content, so it stays and is put on record */
    ACTION_DISCARD,   /* the new file */
} action;

typedef struct change {
    recorded_file entry; /* with no name for the file that the user named */
    partial_file file;
    action what;
} change;

struct ocrprep_store {
    char *folder, *place;
    char *named_file; /* NULL without OCRPREP_STORE_ONE_FILE */
    unsigned flags;
    pthread_mutex_t lock;
    file_record record;
    key_map inputs; /* by device and inode */
    struct {
        change *items;
        size_t count, capacity;
    } changes;    /* new files, in case they must be taken back, and replacements that wait; none in a batch */
    bool refused; /* a file was in the way */
    bool has_recorded;
    text_list messages;
};

static ocrprep_status start(ocrprep_store *store, const char *path, ocrprep_error *error)
{
    bool one_file = store->flags & OCRPREP_STORE_ONE_FILE;
    if (one_file)
        TRY(text_replace(&store->named_file, path, error));
    store->folder = one_file ? path_folder(path) : strdup(path);
    store->place = store->folder ? place_of_folder(store->folder) : NULL;
    return store->place ? file_record_load(&store->record, store->folder, error) : FAIL_MEMORY(error);
}

ocrprep_status store_open(const char *path, unsigned flags, ocrprep_store **store, ocrprep_error *error)
{
    *store = NULL;
    if (!path || !*path)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the output has no name");
    if (!(*store = malloc(sizeof **store)))
        return FAIL_MEMORY(error);
    **store = (ocrprep_store){.flags = flags, .lock = PTHREAD_MUTEX_INITIALIZER};
    ocrprep_status status = start(*store, path, error);
    if (status != OCRPREP_OK) {
        ocrprep_store_free(*store);
        *store = NULL;
    }
    return status;
}

ocrprep_status ocrprep_store_open(const char *path, unsigned flags, ocrprep_store **store, ocrprep_error *error)
{
    *store = NULL;
    TRY(check_flags(flags, OCRPREP_STORE_OVERWRITE | OCRPREP_STORE_ONE_FILE, error));
    return store_open(path, flags, store, error);
}

const char *store_folder(const ocrprep_store *store)
{
    return store->folder;
}

const char *store_place(const ocrprep_store *store)
{
    return store->place;
}

const char *ocrprep_store_message(const ocrprep_store *store, size_t index)
{
    return text_list_at(&store->messages, index);
}

ocrprep_status store_take_messages(ocrprep_store *store, text_list *messages, ocrprep_error *error)
{
    for (size_t i = 0; i < store->messages.count; i++)
        TRY(text_list_add(messages, store->messages.items[i], error));
    text_list_free(&store->messages);
    return OCRPREP_OK;
}

/* A new string, or NULL if memory ran out. */
static char *path_of(const ocrprep_store *store, const char *name)
{
    return name ? path_join(store->folder, name) : strdup(store->named_file);
}

static ocrprep_status check_name(const ocrprep_store *store, const char *name, ocrprep_error *error)
{
    if (name ? *name && name_is_inside(name) : store->named_file != NULL)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "'%s' is no name for a file in %s", name ? name : "", store->folder);
}

/* Inputs. */

static uint64_t inode_key(const struct stat *facts)
{
    return hash_bytes(&facts->st_ino, sizeof facts->st_ino, facts->st_dev);
}

ocrprep_status ocrprep_store_protect(ocrprep_store *store, const char *input, ocrprep_error *error)
{
    struct stat facts;
    if (!input || (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(input, &facts)) != 0 ||
        !S_ISREG(facts.st_mode))
        return OCRPREP_OK;
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = key_map_put(&store->inputs, inode_key(&facts), true, error);
    pthread_mutex_unlock(&store->lock);
    return status;
}

static bool is_input(const ocrprep_store *store, const char *path)
{
    struct stat facts;
    return store->inputs.count > 0 && stat(path, &facts) == 0 && key_map_get(&store->inputs, inode_key(&facts));
}

bool ocrprep_store_protects(ocrprep_store *store, const char *name)
{
    struct stat facts;
    if (name ? !folder_holds(store->folder, name, &facts) : !store->named_file || stat(store->named_file, &facts) != 0)
        return false;
    pthread_mutex_lock(&store->lock);
    bool protects = key_map_get(&store->inputs, inode_key(&facts));
    pthread_mutex_unlock(&store->lock);
    return protects;
}

static ocrprep_status spare_input(const ocrprep_store *store, const char *path, ocrprep_error *error)
{
    if (!is_input(store, path))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is an input of this run, and would be lost: choose another output",
                path);
}

ocrprep_status store_spare_input(ocrprep_store *store, const char *path, ocrprep_error *error)
{
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = spare_input(store, path, error);
    pthread_mutex_unlock(&store->lock);
    return status;
}

ocrprep_status store_source(const ocrprep_store *store, const char *input, uint64_t *source, ocrprep_error *error)
{
    *source = 0;
    if (!input || strcmp(input, "-") == 0)
        return OCRPREP_OK;
    char *place = place_of_file(input);
    char *relative = place ? place_from(store->place, place) : NULL;
    free(place);
    if (!relative)
        return FAIL_MEMORY(error);
    *source = hash_bytes(relative, strlen(relative), 0);
    free(relative);
    return OCRPREP_OK;
}

/* The rule. */

static ocrprep_status inspect(const ocrprep_store *store, const char *name, const char *path, found_state *found,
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
    char *path = path_of(store, name);
    if (!path)
        return FAIL_MEMORY(error);
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = inspect(store, name, path, found, error);
    pthread_mutex_unlock(&store->lock);
    free(path);
    return status;
}

recorded_file store_recorded(ocrprep_store *store, const char *name)
{
    pthread_mutex_lock(&store->lock);
    const recorded_file *line = file_record_find(&store->record, name);
    recorded_file copy = line ? *line : (recorded_file){0};
    pthread_mutex_unlock(&store->lock);
    return copy;
}

bool store_has_recorded(ocrprep_store *store, const char *name)
{
    return store_recorded(store, name).name != NULL;
}

ocrprep_status store_reload(ocrprep_store *store, ocrprep_error *error)
{
    file_record_free(&store->record);
    return file_record_load(&store->record, store->folder, error);
}

const char *store_name_of_source(ocrprep_store *store, uint64_t source)
{
    pthread_mutex_lock(&store->lock);
    const recorded_file *recorded = file_record_of_source(&store->record, source);
    const char *name = recorded ? recorded->name : NULL;
    pthread_mutex_unlock(&store->lock);
    return name;
}

bool store_is_taken(ocrprep_store *store, const char *name, uint64_t source)
{
    pthread_mutex_lock(&store->lock);
    const recorded_file *recorded = file_record_find(&store->record, name);
    bool taken = recorded && recorded->content != CONTENT_UNKNOWN && recorded->source != source;
    pthread_mutex_unlock(&store->lock);
    return taken;
}

/* Fails if the file that was found may not make way for a result of `source`. */
static ocrprep_status check_way(const ocrprep_store *store, const char *path, const found_state *found, uint64_t source,
                                ocrprep_error *error)
{
    if (found->state == FILE_ABSENT)
        return OCRPREP_OK;
    TRY(spare_input(store, path, error));
    if (path_is_folder(path))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s already exists, and is a folder: choose another output", path);
    bool is_others = found->recorded.source != source && !((store->flags & STORE_ANY_SOURCE) && found->recorded.source);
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
    TRY(check_name(store, name, error));
    char *path = path_of(store, name);
    if (!path)
        return FAIL_MEMORY(error);
    found_state found;
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = OCRPREP_OK;
    if (!name || (!source && file_record_find(&store->record, name)))
        status = spare_input(store, path, error);
    else if ((status = inspect(store, name, path, &found, error)) == OCRPREP_OK)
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

static ocrprep_status decide(ocrprep_store *store, change *next, ocrprep_error *error)
{
    const char *path = next->file.path;
    next->what = ACTION_REPLACE;
    if (!next->entry.name)
        return OCRPREP_OK;
    found_state found;
    TRY(inspect(store, next->entry.name, path, &found, error));
    bool overwrites = store->flags & OCRPREP_STORE_OVERWRITE;
    if (found.content == next->entry.content && !is_input(store, path)) {
        bool is_on_record = found.state == FILE_OURS && found.recorded.source == next->entry.source &&
                            found.recorded.source_content == next->entry.source_content;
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

/* Changing the disk. */

static ocrprep_status set_aside(ocrprep_store *store, const char *path, ocrprep_error *error)
{
    char *kept;
    ocrprep_status status = disk_set_aside(path, &kept, error);
    if (status == OCRPREP_OK)
        status = text_list_printf(&store->messages, error, KEPT_AS_MESSAGE, path, kept);
    free(kept);
    return status;
}

/* Puts the entry on record and then, while no other process can do the same, gives `file` its name. It may be NULL. */
static ocrprep_status record(ocrprep_store *store, const recorded_file *entry, partial_file *file, bool is_new,
                             ocrprep_error *error)
{
    int lock;
    struct stat facts;
    store->has_recorded = true;
    ocrprep_status status = file_record_append(store->folder, entry, &lock, error);
    if (status == OCRPREP_OK && is_new && lstat(file->path, &facts) == 0)
        status = FAIL(error, OCRPREP_IO, "%s already exists: another run has just written it", file->path);
    if (status == OCRPREP_OK && file)
        status = partial_rename(file, error);
    if (lock >= 0)
        close(lock);
    return status == OCRPREP_OK ? file_record_add(&store->record, entry, error) : status;
}

static ocrprep_status apply(ocrprep_store *store, change *next, ocrprep_error *error)
{
    if (!next->entry.name)
        return partial_rename(&next->file, error);
    if (next->what == ACTION_SET_ASIDE)
        TRY(set_aside(store, next->file.path, error));
    return record(store, &next->entry, next->what == ACTION_ADOPT ? NULL : &next->file, next->what == ACTION_CREATE,
                  error);
}

/* Takes over the file if it has to be remembered. */
static ocrprep_status accept_file(ocrprep_store *store, change *next, ocrprep_error *error)
{
    TRY(decide(store, next, error));
    if (next->what == ACTION_DISCARD)
        return OCRPREP_OK;
    if (store->flags & STORE_FOR_BATCH)
        return apply(store, next, error);
    char *name = next->entry.name ? strdup(next->entry.name) : NULL;
    change *kept = name || !next->entry.name ? LIST_ADD(&store->changes) : NULL;
    if (!kept) {
        free(name);
        return FAIL_MEMORY(error);
    }
    *kept = *next;
    kept->entry.name = name;
    next->file = (partial_file){0};
    return kept->what == ACTION_CREATE ? apply(store, kept, error) : OCRPREP_OK;
}

ocrprep_status store_begin(ocrprep_store *store, const char *name, uint64_t source, partial_file *file,
                           ocrprep_error *error)
{
    *file = (partial_file){0};
    TRY(check_name(store, name, error));
    if (!name) {
        TRY(store_spare_input(store, store->named_file, error));
        return partial_open_named(file, store->named_file, error);
    }
    char *path = path_of(store, name);
    ocrprep_status status = path ? partial_open(file, path, source, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

static ocrprep_status end(ocrprep_store *store, recorded_file entry, partial_file *file, ocrprep_error *error)
{
    entry.kind = store->flags & STORE_COPIES ? RECORDED_COPY : RECORDED_RESULT;
    change next = {entry, *file};
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = accept_file(store, &next, error);
    pthread_mutex_unlock(&store->lock);
    *file = next.file;
    return status;
}

ocrprep_status store_end(ocrprep_store *store, const char *name, uint64_t source, partial_file *file,
                         ocrprep_error *error)
{
    return store_end_noting(store, name, source, CONTENT_NONE, file, error);
}

ocrprep_status store_end_noting(ocrprep_store *store, const char *name, uint64_t source, uint64_t source_content,
                                partial_file *file, ocrprep_error *error)
{
    recorded_file entry = {(char *)name, .source = source, .source_content = source_content};
    ocrprep_status status = partial_close(file, NULL, 0, error);
    if (status == OCRPREP_OK)
        status = name ? content_of_file(file->partial, &entry.content, error)
                      : store_spare_input(store, store->named_file, error);
    if (status == OCRPREP_OK)
        status = end(store, entry, file, error);
    partial_free(file);
    return status;
}

ocrprep_status store_write(ocrprep_store *store, const char *name, uint64_t source, const void *bytes, size_t size,
                           ocrprep_error *error)
{
    partial_file file;
    ocrprep_status status = store_begin(store, name, source, &file, error);
    if (status == OCRPREP_OK)
        status = partial_close(&file, bytes, size, error);
    if (status == OCRPREP_OK)
        status = end(store, (recorded_file){(char *)name, content_of_bytes(bytes, size), source}, &file, error);
    partial_free(&file);
    return status;
}

ocrprep_status ocrprep_store_write(ocrprep_store *store, const char *name, const char *input, const void *bytes,
                                   size_t size, ocrprep_error *error)
{
    uint64_t source;
    TRY(store_source(store, input, &source, error));
    return store_write(store, name, source, bytes, size, error);
}

ocrprep_status store_adopt(ocrprep_store *store, const char *name, uint64_t content, ocrprep_error *error)
{
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = record(store, &(recorded_file){(char *)name, content}, NULL, false, error);
    pthread_mutex_unlock(&store->lock);
    return status;
}

ocrprep_status store_reassign(ocrprep_store *store, const char *name, uint64_t source, ocrprep_error *error)
{
    recorded_file entry = store_recorded(store, name);
    entry.source = source;
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = entry.name ? record(store, &entry, NULL, false, error) : OCRPREP_OK;
    pthread_mutex_unlock(&store->lock);
    return status;
}

ocrprep_status store_adopt_as_edited(ocrprep_store *store, const char *name, ocrprep_error *error)
{
    bool is_foreign = folder_holds(store->folder, name, NULL) && !store_has_recorded(store, name);
    return is_foreign ? store_adopt(store, name, CONTENT_OTHER, error) : OCRPREP_OK;
}

/* Removing. */

static ocrprep_status remove_path(ocrprep_store *store, const char *name, const char *path, ocrprep_error *error)
{
    found_state found;
    TRY(inspect(store, name, path, &found, error));
    if (found.state == FILE_OURS)
        TRY(disk_remove(path, error));
    if (found.state == FILE_EDITED)
        TRY(set_aside(store, path, error));
    disk_prune(store->folder, path);
    return record(store, &(recorded_file){(char *)name, CONTENT_NONE}, NULL, false, error);
}

/* With `only_checks`, it fails for an input and removes nothing. */
static ocrprep_status remove_chosen(ocrprep_store *store, store_filter *choose, void *context, bool only_checks,
                                    ocrprep_error *error)
{
    for (size_t i = 0, count = store->record.count; i < count; i++) {
        const recorded_file *file = &store->record.items[i];
        if (file != file_record_find(&store->record, file->name) || (choose && !choose(context, file)))
            continue;
        char *path = path_of(store, file->name);
        ocrprep_status status = !path         ? FAIL_MEMORY(error)
                                : only_checks ? spare_input(store, path, error)
                                              : remove_path(store, file->name, path, error);
        free(path);
        TRY(status);
    }
    return OCRPREP_OK;
}

ocrprep_status store_check_removal(ocrprep_store *store, ocrprep_error *error)
{
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = remove_chosen(store, NULL, NULL, true, error);
    pthread_mutex_unlock(&store->lock);
    return status;
}

ocrprep_status store_remove(ocrprep_store *store, store_filter *choose, void *context, ocrprep_error *error)
{
    pthread_mutex_lock(&store->lock);
    ocrprep_status status = remove_chosen(store, choose, context, true, error);
    if (status == OCRPREP_OK)
        status = remove_chosen(store, choose, context, false, error);
    pthread_mutex_unlock(&store->lock);
    return status;
}

/* Ending. */

static bool syncs_one_by_one(const ocrprep_store *store)
{
    return store->changes.count <= FEW_FILES && !(store->flags & STORE_FOR_BATCH);
}

/* A replacement has to be on the disk before it takes its name, or a power cut could take both versions. */
static ocrprep_status sync_contents(const ocrprep_store *store, ocrprep_error *error)
{
    if (!syncs_one_by_one(store))
        return disk_sync_all(store->folder, error);
    for (size_t i = 0; i < store->changes.count; i++) {
        const change *made = &store->changes.items[i];
        if (made->file.partial || made->what == ACTION_CREATE)
            TRY(disk_sync(made->file.partial ? made->file.partial : made->file.path, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status sync_names(const ocrprep_store *store, ocrprep_error *error)
{
    char *path = path_of(store, FILE_RECORD);
    ocrprep_status status = path ? disk_sync(path, error) : FAIL_MEMORY(error);
    free(path);
    return status == OCRPREP_OK ? disk_sync(store->folder, error) : status;
}

static void forget_changes(ocrprep_store *store)
{
    while (store->changes.count > 0) {
        change *made = &store->changes.items[--store->changes.count];
        partial_free(&made->file);
        free(made->entry.name);
    }
}

ocrprep_status ocrprep_store_finish(ocrprep_store *store, ocrprep_error *error)
{
    bool syncs = !(store->flags & STORE_NO_SYNC);
    if (store->refused)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a file in %s was in the way", store->folder);
    if (syncs && !(store->flags & STORE_SYNCED))
        TRY(sync_contents(store, error));
    for (size_t i = 0; i < store->changes.count; i++)
        if (store->changes.items[i].what != ACTION_CREATE)
            TRY(apply(store, &store->changes.items[i], error));
    forget_changes(store);
    if (store->has_recorded || !store->named_file)
        TRY(file_record_tidy(store->folder, error));
    return syncs ? sync_names(store, error) : OCRPREP_OK;
}

/* After a refusal, so that the folder is as it was. */
static void take_back_new_files(ocrprep_store *store)
{
    for (size_t i = 0; i < store->changes.count; i++) {
        const change *made = &store->changes.items[i];
        if (made->what == ACTION_CREATE && !made->file.partial)
            remove_path(store, made->entry.name, made->file.path, NULL);
    }
    if (store->has_recorded)
        file_record_tidy(store->folder, NULL);
}

void ocrprep_store_free(ocrprep_store *store)
{
    if (!store)
        return;
    if (store->refused)
        take_back_new_files(store);
    forget_changes(store);
    free(store->changes.items);
    file_record_free(&store->record);
    key_map_free(&store->inputs);
    text_list_free(&store->messages);
    free(store->named_file);
    free(store->folder);
    free(store->place);
    free(store);
}

ocrprep_status store_save(const char *path, const void *bytes, size_t size, unsigned flags, ocrprep_error *error)
{
    ocrprep_store *store;
    TRY(store_open(path, flags | OCRPREP_STORE_ONE_FILE, &store, error));
    ocrprep_status status = store_write(store, NULL, 0, bytes, size, error);
    if (status == OCRPREP_OK)
        status = ocrprep_store_finish(store, error);
    ocrprep_store_free(store);
    return status;
}
