/* The LMDB of deep-text-recognition-benchmark and PARSeq. */
#include <lmdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "dataset/check/source.h"

#define TRY_LMDB(call, error)                                                                     \
    do {                                                                                          \
        int code_ = (call);                                                                       \
        if (code_)                                                                                \
            return FAIL(error, OCRPREP_BAD_DATA, "LMDB cannot read it: %s", mdb_strerror(code_)); \
    } while (0)

typedef struct database {
    MDB_env *environment;
    MDB_txn *view;
    MDB_dbi table;
    size_t file_size;
} database;

/* No data if the key is absent. LMDB trusts the sizes in its file. */
static ocrprep_status get(const database *base, const char *key, MDB_val *value, ocrprep_error *error)
{
    int code = mdb_get(base->view, base->table, &(MDB_val){strlen(key), (void *)key}, value);
    if (code == MDB_NOTFOUND)
        *value = (MDB_val){0};
    else
        TRY_LMDB(code == 0 && value->mv_size > base->file_size ? MDB_CORRUPTED : code, error);
    return OCRPREP_OK;
}

static ocrprep_status get_numbered(const database *base, const char *kind, int64_t number, MDB_val *value,
                                   ocrprep_error *error)
{
    char key[32];
    snprintf(key, sizeof key, "%s-%09lld", kind, (long long)number);
    return get(base, key, value, error);
}

static ocrprep_status read_sample(const source_file *file, const database *base, int64_t number, ocrprep_error *error)
{
    MDB_val image, text;
    TRY(get_numbered(base, "image", number, &image, error));
    TRY(get_numbered(base, "label", number, &text, error));
    char *label = strndup(text.mv_data ? text.mv_data : "", text.mv_size);
    char *name = text_format("%s:%lld", file->name, (long long)number);
    sample_entry entry = {name, file->split, label, .bytes = image.mv_data, .size = image.mv_size};
    entry.flaw = text.mv_data ? NULL : "its label's key is missing";
    ocrprep_status status = label && name ? check_add_sample(file->check, &entry, error) : FAIL_MEMORY(error);
    free(label);
    free(name);
    return status;
}

static ocrprep_status read_samples(const source_file *file, database *base, ocrprep_error *error)
{
    MDB_envinfo facts;
    MDB_stat sizes;
    struct stat on_disk;
    /* A file records its writer's map, by custom a terabyte. LMDB raises too small a size to what is in use. */
    TRY_LMDB(mdb_env_set_mapsize(base->environment, 1), error);
    TRY_LMDB(mdb_env_open(base->environment, file->path, MDB_RDONLY | MDB_NOLOCK | MDB_NOSUBDIR, 0), error);
    TRY_LMDB(mdb_env_info(base->environment, &facts), error);
    TRY_LMDB(mdb_env_stat(base->environment, &sizes), error);
    /* LMDB maps the file, and a read past its end would kill the process. */
    if (stat(file->path, &on_disk) != 0 || (size_t)on_disk.st_size / sizes.ms_psize <= facts.me_last_pgno)
        return FAIL(error, OCRPREP_BAD_DATA, "the file ends early");
    base->file_size = on_disk.st_size;
    TRY_LMDB(mdb_txn_begin(base->environment, NULL, MDB_RDONLY, &base->view), error);
    TRY_LMDB(mdb_dbi_open(base->view, NULL, 0, &base->table), error);

    MDB_val stated, extra;
    TRY(get(base, "num-samples", &stated, error));
    char digits[24] = {0};
    int64_t count;
    if (stated.mv_data && stated.mv_size < sizeof digits)
        memcpy(digits, stated.mv_data, stated.mv_size);
    if (!text_to_integer(digits, &count) || count < 0 || (uint64_t)count > sizes.ms_entries)
        return FAIL(error, OCRPREP_BAD_DATA, "num-samples is missing, or is not a count that its %zu keys could hold",
                    sizes.ms_entries);
    for (int64_t number = 1; number <= count; number++)
        TRY(read_sample(file, base, number, error));
    TRY(get_numbered(base, "image", count + 1, &extra, error));
    if (extra.mv_data)
        return FAIL(error, OCRPREP_BAD_DATA, "it has more samples than num-samples, %lld, says", (long long)count);
    return OCRPREP_OK;
}

static ocrprep_status read_database(const source_file *file, ocrprep_error *error)
{
    database base = {0};
    TRY_LMDB(mdb_env_create(&base.environment), error);
    ocrprep_status status = read_samples(file, &base, error);
    if (base.view)
        mdb_txn_abort(base.view);
    mdb_env_close(base.environment);
    return status;
}

const sample_source lmdb_source = {"lmdb", "data.mdb", read_database};
