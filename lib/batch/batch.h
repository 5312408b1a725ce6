/* A batch's insides. batch.c sets it up, worker.c does its pages, and report.c tells the caller. */
#ifndef BATCH_BATCH_H
#define BATCH_BATCH_H

#include "batch/inputs/identity.h"
#include "batch/tally.h"
#include "batch/watchdog.h"
#include "dataset/page/characters.h"
#include "engine/engine.h"
#include "labels/texts/text_source.h"
#include "labels/writer.h"
#include "ocrprep/batch.h"

typedef struct read_run read_run;

struct ocrprep_batch {
    ocrprep_settings *given;
    ocrprep_batch_callbacks callbacks;
    text_list operands;
    atomic_bool stop;
    bool has_run;
    tally counted;
    text_list messages; /* waiting for report_messages() */
    text_list silenced; /* see batch_summaries() */

    /* The rest is for a run, and not for a merge or a review. */
    ocrprep_engine *engine;
    const ocrprep_settings *settings; /* the engine's */
    feed inputs;
    int64_t input_count; /* 0 if unknown */
    bool is_repeatable;  /* a new process could do it again: no input is a pipe */
    output_folder *folder;
    text_source *texts;
    character_set *dictionary;
    stamp_basis stamps;
    identities known; /* where there is an output folder */
    label_writer *printer;
    read_run *reading;          /* in place of the printer, for ocrprep_batch_read(); else NULL */
    ocrprep_store *label_files; /* for a format that has a file for each page; or NULL */
    ocrprep_store *drawings;    /* or NULL */
    watchdog *watchdog;         /* NULL unless the caller wants to know */
    pthread_rwlock_t work_lock; /* workers share it, and a trial holds it alone */
    bool trial_announced;       /* the caller has been told of the trial that holds it */
    atomic_int pages_begun;
    uint64_t inputs_replaced;
    profile profile;
};

static inline ocrprep_status batch_check_stop(const ocrprep_batch *batch, ocrprep_error *error)
{
    return batch->stop ? FAIL(error, OCRPREP_CANCELLED, "stopped") : OCRPREP_OK;
}

/* Fails if the batch has run before. */
ocrprep_status batch_use_up(ocrprep_batch *batch, ocrprep_error *error);

/* Refuses to let --overwrite remove results when the inputs have nothing to put in their place. */
ocrprep_status overwrite_check(ocrprep_batch *batch, ocrprep_error *error);

typedef struct page_result {
    ocrprep_page *page;
    json_t *notes;
    bool reused;
    struct pdf_work *pdf; /* NULL unless a searchable PDF is written */
} page_result;

void page_result_free(page_result *result);

/* Finds the input's pages. These two fail only where the whole batch must end, as on a full disk. */
ocrprep_status worker_open(ocrprep_batch *batch, input *source, ocrprep_error *error);
ocrprep_status worker_do_page(ocrprep_batch *batch, input *source, int number, page_result *result,
                              ocrprep_error *error);

ocrprep_status report_page(ocrprep_batch *batch, input *source, const page_result *result, ocrprep_error *error);
/* After the input's last page. */
ocrprep_status report_input(ocrprep_batch *batch, const input *source, ocrprep_error *error);
/* After the last input. */
ocrprep_status report_other_scripts(ocrprep_batch *batch, ocrprep_error *error);
ocrprep_status report_replaced(ocrprep_batch *batch, ocrprep_error *error);
ocrprep_status report_failure(ocrprep_batch *batch, const ocrprep_page *page, bool numbered, ocrprep_error *error);
/* After the last pass, with the counts of the manifest. */
ocrprep_status report_folder(ocrprep_batch *batch, tally *in_folder, ocrprep_error *error);
void report_messages(ocrprep_batch *batch);
/* The list for a line that only says what was done: the messages or, with the setting "quiet", one that nobody sees. */
text_list *batch_summaries(ocrprep_batch *batch);

#endif
