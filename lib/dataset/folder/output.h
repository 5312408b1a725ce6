/* An output folder while a process works in it. output.c opens and ends that work, output_pages.c does the pages,
 * clearing.c makes room for a new run, and merge.c ends the work of shards. */
#ifndef DATASET_FOLDER_OUTPUT_H
#define DATASET_FOLDER_OUTPUT_H

#include "dataset/folder/last_pass.h"
#include "dataset/folder/ledger.h"
#include "dataset/layouts/layout.h"

typedef struct output_folder {
    const ocrprep_settings *settings;
    const char *path;
    char *place; /* see store/place.h */
    char *journals;
    const layout *layout;
    page_files files; /* and the folder's store */
    journal_list list;
    journal_writer journal;
    int journal_number;
    /* What earlier runs did; empty unless this one resumes. Its `sources` are the feed's alone, and grow as it goes. */
    ledger earlier;
    pthread_mutex_t earlier_lock;
    int lock; /* a descriptor, locked while a run starts and during a last pass */
} output_folder;

/* Changes nothing on the disk, so that the caller can first tell the store of the run's inputs. The path and the
 * settings must outlive the folder, which is to be freed also after a failure. */
ocrprep_status output_new(const char *path, const ocrprep_settings *settings, output_folder **folder,
                          ocrprep_error *error);
/* Makes the folder, or joins the results in it, as the settings say. If it refuses, it has changed no results. */
ocrprep_status output_open(output_folder *folder, uint64_t engine, text_list *warnings, ocrprep_error *error);
/* Notes that every input was dealt with and, unless this is a shard, does the last pass. Then all is on the disk. */
ocrprep_status output_finish(output_folder *folder, uint64_t list_hash, const pass_watcher *watcher,
                             ocrprep_error *error);
/* Adds a line for each edited file that was met. Call it after a failure too. */
ocrprep_status output_report(output_folder *folder, text_list *messages, ocrprep_error *error);
void output_free(output_folder *folder);

/* The last pass for a folder that shards wrote. */
ocrprep_status output_merge(const char *path, bool incomplete, const pass_watcher *watcher, ocrprep_error *error);

/* Waits for the folder's lock and lists the journals. It fails if a run other than a fellow shard is at work. */
ocrprep_status output_lock(output_folder *folder, shard own, ocrprep_error *error);
#define UNRECORDED_RESULTS "%s already holds results, but no journal of their run (replace them with --overwrite)"
/* Before a run that does not resume: refuses if the folder holds results, or with --overwrite removes them. */
ocrprep_status output_clear(output_folder *folder, ocrprep_error *error);
/* Fails if a file that is not ours has a name that the run will need. */
ocrprep_status output_check_names(output_folder *folder, ocrprep_error *error);

/* Puts a source on record. One thread at a time. */
ocrprep_status output_note_source(output_folder *folder, const source_facts *facts, const char *place, const char *path,
                                  ocrprep_error *error);

/* Any number of threads may call the functions below, each for an input or page of its own. */

typedef struct input_id {
    uint64_t key;
    uint64_t stamp;          /* a hash of all that shapes the input's pages; 0 if it cannot be found */
    uint64_t format_1_stamp; /* the stamp that format 1 would give it, which its pages of that format have */
    int page_count;          /* how many of its pages are wanted, once that is known */
} input_id;

/* `page` is that of a labelled page, or 0 for a whole file. */
uint64_t input_key(const source_name *name, int page);

typedef struct page_numbers {
    int *items;
    size_t count, capacity;
} page_numbers;

/* The note that counts a page's files, by which a journal shows that it has lost the line that lists them. */
#define FILE_COUNT_NOTE "files"

/* Notes that the input, of the source with this name, is at that place in the run's list. */
ocrprep_status output_note_input(output_folder *folder, const input_id *input, const source_name *name, int64_t place,
                                 ocrprep_error *error);
/* Writes an entry that has no text. */
ocrprep_status output_mark(output_folder *folder, entry_kind kind, const input_id *input, int number,
                           ocrprep_error *error);
/* Removes what is outdated, damaged or half done of the input. If all its pages are done, they are listed in
 * `finished`. *outdated tells that finished pages went because the input has changed. */
ocrprep_status output_take_up(output_folder *folder, const input_id *input, page_numbers *finished, bool *outdated,
                              ocrprep_error *error);
/* Removes all that earlier runs made of the input. */
ocrprep_status output_forget(output_folder *folder, const input_id *input, ocrprep_error *error);
/* Gives the input's finished pages its stamp, for a caller who knows that they still fit it. */
ocrprep_status output_restamp(output_folder *folder, const input_id *input, ocrprep_error *error);
/* How many processes in a row ended while they worked on this page, up to 2; page 0 stands for opening the file. */
ocrprep_status output_lost_runs(output_folder *folder, const input_id *input, int number, int *count,
                                ocrprep_error *error);
/* The record, notes and stamp of a page that an earlier run did; *page stays NULL if none did. Number 0 asks for the
 * first such page. `stamp` may be NULL. */
ocrprep_status output_recall(output_folder *folder, uint64_t key, int number, ocrprep_page **page, json_t **notes,
                             uint64_t *stamp, ocrprep_error *error);
/* Stores the page's files, and then its record, as ENTRY_DONE, ENTRY_FAILED or ENTRY_CRASHED. */
ocrprep_status output_commit(output_folder *folder, entry_kind kind, const input_id *input, page_output *made,
                             ocrprep_error *error);
/* Whether files of a finished page are missing or cut short. The caller holds `earlier_lock`, or is the only thread. */
ocrprep_status output_page_is_lost(output_folder *folder, const ledger_page *page, bool *lost, ocrprep_error *error);

#endif
