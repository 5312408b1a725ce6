/* For each split, the LMDB database that deep-text-recognition-benchmark, PARSeq and PaddleOCR read. */
#include <errno.h>
#include <lmdb.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "dataset/layouts/layout.h"

/* Bytes. A transaction holds what it writes in memory. */
#define TRANSACTION_ROOM ((size_t)32 << 20)
/* What a sample may cost beyond its own bytes, in partly filled and copied pages. */
#define SAMPLE_OVERHEAD 16384
#define KEY_SIZE 32

typedef struct database {
    const char *path;
    MDB_env *environment;
    MDB_txn *transaction;
    MDB_dbi table;
    size_t samples;
    size_t room; /* left in the transaction */
} database;

static ocrprep_status checked(const database *base, int result, ocrprep_error *error)
{
    if (result == 0)
        return OCRPREP_OK;
    const char *hint = result == EIO ? " (is the disk full?)" : ""; /* LMDB's name for a short write */
    return FAIL(error, OCRPREP_IO, "cannot write %s: %s%s", base->path, mdb_strerror(result), hint);
}

/* Nobody else sees the file before it is whole, so it needs no lock. */
static ocrprep_status create(database *base, index_files *pass, split_part split, ocrprep_error *error)
{
    TRY(index_reserve(pass, pass->layout->lists[split], &base->path, error));
    TRY(checked(base, mdb_env_create(&base->environment), error));
    return checked(base, mdb_env_open(base->environment, base->path, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, 0666),
                   error);
}

static ocrprep_status commit(database *base, ocrprep_error *error)
{
    MDB_txn *transaction = base->transaction;
    base->transaction = NULL;
    return transaction ? checked(base, mdb_txn_commit(transaction), error) : OCRPREP_OK;
}

/* The map can only grow between transactions, so each begins with ample room for all that it will take. */
static ocrprep_status renew_transaction(database *base, size_t room, ocrprep_error *error)
{
    MDB_envinfo facts;
    MDB_stat sizes;
    TRY(commit(base, error));
    TRY(checked(base, mdb_env_info(base->environment, &facts), error));
    TRY(checked(base, mdb_env_stat(base->environment, &sizes), error));
    size_t pages = facts.me_last_pgno + 1 + 4 * room / sizes.ms_psize;
    TRY(checked(base, mdb_env_set_mapsize(base->environment, pages * sizes.ms_psize), error));
    TRY(checked(base, mdb_txn_begin(base->environment, NULL, 0, &base->transaction), error));
    base->room = room;
    return checked(base, mdb_dbi_open(base->transaction, NULL, 0, &base->table), error);
}

static ocrprep_status put(database *base, const char *key, const char *bytes, size_t size, ocrprep_error *error)
{
    MDB_val name = {strlen(key), (void *)key}, value = {size, (void *)bytes};
    return checked(base, mdb_put(base->transaction, base->table, &name, &value, 0), error);
}

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    database *base = (database *)state + item->split;
    size_t cost = item->size + strlen(item->text) + SAMPLE_OVERHEAD;
    if (!base->environment)
        TRY(create(base, pass, item->split, error));
    if (cost > base->room)
        TRY(renew_transaction(base, MAX(cost, TRANSACTION_ROOM), error));
    base->room -= cost;

    char key[KEY_SIZE];
    snprintf(key, sizeof key, "label-%09zu", ++base->samples);
    TRY(put(base, key, item->text, strlen(item->text), error));
    snprintf(key, sizeof key, "name-%09zu", base->samples);
    TRY(put(base, key, *item->crop, strlen(*item->crop), error));
    snprintf(key, sizeof key, "image-%09zu", base->samples);
    TRY(put(base, key, item->bytes, item->size, error));
    return text_replace(item->crop, key, error);
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    (void)pass;
    for (database *base = state; base < (database *)state + SPLIT_COUNT; base++) {
        char count[KEY_SIZE];
        int length = snprintf(count, sizeof count, "%zu", base->samples);
        if (base->samples > 0)
            TRY(put(base, "num-samples", count, (size_t)length, error));
        TRY(commit(base, error));
        if (base->environment) /* closing it would not tell of a late failure, as on NFS */
            TRY(checked(base, mdb_env_sync(base->environment, 1), error));
    }
    return OCRPREP_OK;
}

static void release(void *state)
{
    for (database *base = state; base < (database *)state + SPLIT_COUNT; base++) {
        if (base->transaction)
            mdb_txn_abort(base->transaction);
        if (base->environment)
            mdb_env_close(base->environment);
    }
}

const layout lmdb_layout = {
    .name = "lmdb",
    .text = TEXT_NEEDED,
    .in_drawing_order = true,
    .stock_limit = 25,
    .lists = LISTS_NAMED("/data.mdb"),
    .name_crop = bare_crop_name,
    .write_page = samples_pack,
    .index = {sizeof(database[SPLIT_COUNT]), .add_sample = add_sample, .finish = finish, .release = release},
};
