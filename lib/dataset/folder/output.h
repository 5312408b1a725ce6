/* An output folder while a process works in it. output.c opens and ends that work; output_pages.c does the pages. */
#ifndef DATASET_FOLDER_OUTPUT_H
#define DATASET_FOLDER_OUTPUT_H

#include "dataset/folder/last_pass.h"
#include "dataset/folder/ledger.h"
#include "dataset/layouts/layout.h"

typedef struct output_folder {
    const ocrprep_settings *settings;
    const char *path;
    char *journals;
    const layout *layout;
    journal_list list;
    journal_writer journal;
    ledger earlier; /* what earlier runs did; empty unless this one resumes */
    pthread_mutex_t earlier_lock;
    int lock; /* a descriptor, locked while a run starts and during a last pass */
} output_folder;

/* Makes the folder, or joins the results in it, as the settings say. They must outlive it. */
ocrprep_status output_open(const ocrprep_settings *settings, uint64_t engine, text_list *warnings,
                           output_folder **folder, ocrprep_error *error);
/* Notes that every input was dealt with and, unless this is a shard, does the last pass. */
ocrprep_status output_finish(output_folder *folder, uint64_t list_hash, const pass_watcher *watcher,
                             ocrprep_error *error);
void output_free(output_folder *folder);

/* The last pass for a folder that shards wrote. */
ocrprep_status output_merge(const char *path, bool incomplete, const pass_watcher *watcher, ocrprep_error *error);

/* Any number of threads may call the functions below, each for an input or page of its own. */

typedef struct input_id {
    uint64_t key;
    uint64_t stamp; /* changes when the input does; 0 if it cannot be found */
    int page_count; /* how many of its pages are wanted, once that is known */
} input_id;

typedef struct page_numbers {
    int *items;
    size_t count, capacity;
} page_numbers;

/* Writes an entry that has no text. */
ocrprep_status output_mark(output_folder *folder, entry_kind kind, const input_id *input, int number,
                           ocrprep_error *error);
/* Removes what is outdated, damaged or half done of the input. If all its pages are done, they are listed in
 * `finished`. *outdated tells that finished pages went because the input has changed. */
ocrprep_status output_review(output_folder *folder, const input_id *input, page_numbers *finished, bool *outdated,
                             ocrprep_error *error);
/* Removes all that earlier runs made of the input. */
ocrprep_status output_forget(output_folder *folder, const input_id *input, ocrprep_error *error);
/* How many processes in a row ended while they worked on this page, up to 2; page 0 stands for opening the file. */
ocrprep_status output_lost_runs(output_folder *folder, const input_id *input, int number, int *count,
                                ocrprep_error *error);
/* The record and notes of a page that an earlier run did; *page stays NULL if none did. */
ocrprep_status output_recall(output_folder *folder, const input_id *input, int number, ocrprep_page **page,
                             json_t **notes, ocrprep_error *error);
/* Stores the page's files, and then its record, as ENTRY_DONE, ENTRY_FAILED or ENTRY_CRASHED. */
ocrprep_status output_commit(output_folder *folder, entry_kind kind, const input_id *input, page_output *made,
                             ocrprep_error *error);

#endif
