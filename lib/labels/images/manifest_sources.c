#include "labels/images/manifest_sources.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "labels/own_folder.h"
#include "store/file_record.h"
#include "store/place.h"

static ocrprep_status take_line(void *context, const recorded_file *file, ocrprep_error *error)
{
    manifest_sources *sources = context;
    if (file->kind == RECORDED_INPUT)
        return key_map_put(&sources->contents, hash_bytes(file->name, strlen(file->name), 0), file->content, error);
    if (file->kind != RECORDED_BASE || sources->base)
        return OCRPREP_OK;
    int folder_length = (int)(path_name(sources->label_file) - sources->label_file);
    sources->base = text_format("%.*s%s", folder_length, sources->label_file, file->name);
    return sources->base ? OCRPREP_OK : FAIL_MEMORY(error);
}

ocrprep_status manifest_sources_enter(manifest_sources *sources, const char *label_file, ocrprep_error *error)
{
    if (sources->label_file && strcmp(sources->label_file, label_file) == 0)
        return OCRPREP_OK;
    manifest_sources_free(sources);
    TRY(text_replace(&sources->label_file, label_file, error));
    /* Any such file beside the manifest may be an edited copy of it. */
    if (strstr(path_name(label_file), path_extension(MANIFEST_FILE)) == NULL)
        return OCRPREP_OK;
    char *folder = path_folder(label_file);
    ocrprep_status status =
        folder ? file_record_visit(folder, PAGE_RECORD, take_line, sources, error) : FAIL_MEMORY(error);
    free(folder);
    return status;
}

uint64_t manifest_source_content(const manifest_sources *sources, const char *source)
{
    return sources->base ? key_map_get(&sources->contents, hash_bytes(source, strlen(source), 0)) : 0;
}

char *manifest_source_path(const manifest_sources *sources, const char *source)
{
    char *path = path_join(sources->base, source);
    if (!path || *source == '/')
        return path;
    if (same_file(path, source)) {
        free(path);
        return strdup(source);
    }
    char *here = place_of_folder("."), *place = place_of_file(path);
    char *shortest = here && place ? place_from(here, place) : NULL;
    free(here);
    free(place);
    free(path);
    return shortest;
}

void manifest_sources_free(manifest_sources *sources)
{
    free(sources->label_file);
    free(sources->base);
    key_map_free(&sources->contents);
    *sources = (manifest_sources){0};
}
