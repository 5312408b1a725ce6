#include "store/state.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "store/content.h"
#include "store/named_file.h"
#include "store/place.h"

static ocrprep_status start(ocrprep_store *store, const char *path, ocrprep_error *error)
{
    bool one_file = store->flags & OCRPREP_STORE_ONE_FILE;
    if (one_file) {
        TRY(named_file_check(path, error));
        TRY(text_replace(&store->named_file, path, error));
    }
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
    **store = (ocrprep_store){.flags = flags, .lock = PTHREAD_MUTEX_INITIALIZER, .inputs = {PTHREAD_MUTEX_INITIALIZER}};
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

char *store_path(const ocrprep_store *store, const char *name)
{
    return name ? path_join(store->folder, name) : strdup(store->named_file);
}

ocrprep_status store_check_name(const ocrprep_store *store, const char *name, ocrprep_error *error)
{
    if (name ? *name && name_is_inside(name) : store->named_file != NULL)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "'%s' is no name for a file in %s", name ? name : "", store->folder);
}

ocrprep_status ocrprep_store_protect(ocrprep_store *store, const char *input, ocrprep_error *error)
{
    return input_files_add(&store->inputs, input, error);
}

bool ocrprep_store_protects(ocrprep_store *store, const char *name)
{
    struct stat facts;
    bool exists =
        name ? folder_holds(store->folder, name, &facts) : store->named_file && stat(store->named_file, &facts) == 0;
    return exists && input_files_have(&store->inputs, &facts);
}

ocrprep_status store_spare_input(ocrprep_store *store, const char *path, ocrprep_error *error)
{
    return input_files_spare(&store->inputs, path, error);
}

ocrprep_status store_source(const ocrprep_store *store, const char *input, uint64_t *source, ocrprep_error *error)
{
    *source = 0;
    if (!input || strcmp(input, "-") == 0) {
        *source = input ? SOURCE_PIPE : 0;
        return OCRPREP_OK;
    }
    char *place = place_of_file(input);
    char *relative = place ? place_from(store->place, place) : NULL;
    free(place);
    if (!relative)
        return FAIL_MEMORY(error);
    *source = hash_bytes(relative, strlen(relative), 0);
    free(relative);
    return OCRPREP_OK;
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

void ocrprep_store_free(ocrprep_store *store)
{
    if (!store)
        return;
    changes_drop(store);
    file_record_free(&store->record);
    input_files_free(&store->inputs);
    text_list_free(&store->messages);
    free(store->named_file);
    free(store->folder);
    free(store->place);
    free(store);
}
