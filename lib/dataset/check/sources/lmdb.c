/* The LMDB of deep-text-recognition-benchmark and PARSeq. */
#include <stdio.h>
#include <stdlib.h>

#include "dataset/check/lmdb_file.h"
#include "dataset/check/source.h"

typedef struct database {
    lmdb_file file;
    buffer image, text; /* the values that were last looked up */
} database;

static ocrprep_status get_numbered(database *base, const char *kind, int64_t number, buffer *value,
                                   ocrprep_error *error)
{
    char key[32];
    snprintf(key, sizeof key, "%s-%09lld", kind, (long long)number);
    return lmdb_file_get(&base->file, key, value, error);
}

static ocrprep_status read_sample(const source_file *file, database *base, int64_t number, ocrprep_error *error)
{
    TRY(get_numbered(base, "image", number, &base->image, error));
    TRY(get_numbered(base, "label", number, &base->text, error));
    char *name = text_format("%s:%lld", file->name, (long long)number);
    sample_entry entry = {name, file->split, buffer_text(&base->text), .bytes = base->image.data,
                          .size = base->image.size};
    entry.flaw = base->text.data ? NULL : "its label's key is missing";
    ocrprep_status status = name ? check_add_sample(file->check, &entry, error) : FAIL_MEMORY(error);
    free(name);
    return status;
}

static ocrprep_status read_samples(const source_file *file, database *base, ocrprep_error *error)
{
    TRY(lmdb_file_open(file->path, &base->file, error));
    TRY(lmdb_file_get(&base->file, "num-samples", &base->text, error));
    int64_t count;
    if (!text_to_integer(buffer_text(&base->text), &count) || count < 0 || (uint64_t)count > base->file.key_count)
        return FAIL(error, OCRPREP_BAD_DATA, "num-samples is missing, or is not a count that its %llu keys could hold",
                    (unsigned long long)base->file.key_count);
    for (int64_t number = 1; number <= count; number++)
        TRY(read_sample(file, base, number, error));
    TRY(get_numbered(base, "image", count + 1, &base->image, error));
    if (base->image.data)
        return FAIL(error, OCRPREP_BAD_DATA, "it has more samples than num-samples, %lld, says", (long long)count);
    return OCRPREP_OK;
}

static ocrprep_status read_database(const source_file *file, ocrprep_error *error)
{
    database base = {0};
    ocrprep_status status = read_samples(file, &base, error);
    lmdb_file_close(&base.file);
    buffer_free(&base.image);
    buffer_free(&base.text);
    return status;
}

const sample_source lmdb_source = {"lmdb", "data.mdb", read_database};
