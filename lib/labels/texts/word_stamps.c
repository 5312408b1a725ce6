#include "labels/texts/word_stamps.h"

#include <string.h>

#include "core/hash.h"
#include "labels/record.h"

static uint64_t path_key(const char *path)
{
    return hash_bytes(path, strlen(path), 0);
}

static ocrprep_status add_page(word_stamps *stamps, ocrprep_page words, file_name name, buffer *record,
                               ocrprep_error *error)
{
    words.source = NULL; /* it changes when the files move */
    words.warnings.count = 0;
    buffer_truncate(record, 0);
    record_write(record, &words);
    TRY(buffer_status(record, error));
    uint64_t before = key_map_get(&stamps->hashes, path_key(name.path));
    stamps->of_all = hash_bytes(record->data, record->size, stamps->of_all);
    name.page = 0;
    if (!before)
        TRY(name_index_add(&stamps->files, name, error));
    return key_map_put(&stamps->hashes, path_key(name.path), hash_bytes(record->data, record->size, before), error);
}

ocrprep_status word_stamps_make(word_stamps *stamps, const page_set *pages, ocrprep_error *error)
{
    buffer record = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < pages->count && status == OCRPREP_OK; i++)
        status = add_page(stamps, *pages->items[i], pages->names.names.items[i], &record, error);
    buffer_free(&record);
    return status;
}

uint64_t word_stamps_find(const word_stamps *stamps, file_name file)
{
    size_t position;
    name_match match = name_index_find(&stamps->files, file, &position);
    if (match == MATCH_NONE || match == MATCH_SEVERAL) /* each page may still have one set of its own */
        return match == MATCH_NONE ? 0 : stamps->of_all;
    return key_map_get(&stamps->hashes, path_key(stamps->files.names.items[position].path));
}

void word_stamps_free(word_stamps *stamps)
{
    name_index_free(&stamps->files);
    key_map_free(&stamps->hashes);
}
