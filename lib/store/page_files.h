/* The files of an output folder's pages. They are too many to hold in memory, so they are not in the store's record:
 * each page's journal line lists its own, with their sizes and contents. The store's rule holds for them all the same.
 * Several threads may call these functions at once. */
#ifndef STORE_PAGE_FILES_H
#define STORE_PAGE_FILES_H

#include <pthread.h>

#include "store/store.h"

/* Added to the name of a file that is left out of a data set, since it repeats another. */
#define HIDDEN_SUFFIX ".duplicate"

typedef struct listed_file {
    char name[256];   /* relative to the output folder */
    int64_t size;     /* -1 if the list does not say */
    uint64_t content; /* see store/content.h */
} listed_file;

/* A list is NAME:SIZE:CONTENT for each file, with tabs between. */
void file_list_add(buffer *list, const char *name, int64_t size, uint64_t content);
/* Takes the first file off the list, passing over names that lead out of the folder. False at the end. */
bool file_list_next(const char **list, listed_file *file);

typedef struct kept_file {
    char *path, *kept_as; /* `kept_as` is NULL once the file is back in its place */
    uint64_t content;     /* as ocrprep wrote it */
} kept_file;

/* Start with {store, PTHREAD_MUTEX_INITIALIZER}. */
typedef struct page_files {
    ocrprep_store *store; /* of the output folder, which knows the run's inputs */
    pthread_mutex_t lock;
    struct {
        kept_file *items;
        size_t count, capacity;
    } kept;
    key_map kept_places; /* a path's hash, to 1 + its index in `kept` */
} page_files;

/* Where this run has set an edited file aside, and these bytes are what was edited, the edited file comes back instead.
 */
ocrprep_status page_file_write(page_files *files, const char *name, const buffer *bytes, uint64_t content,
                               ocrprep_error *error);
/* Fails if the file is one of the run's inputs. */
ocrprep_status page_file_check_removal(page_files *files, const char *name, ocrprep_error *error);
/* Removes the file if it has that content or is empty, and otherwise sets it aside. */
ocrprep_status page_file_remove(page_files *files, const char *name, uint64_t content, ocrprep_error *error);
/* Gives the file HIDDEN_SUFFIX, or takes that off. It is not removed, since a later run may drop what it repeats. */
ocrprep_status page_file_hide(page_files *files, const char *name, bool hidden, ocrprep_error *error);
/* The path that the file has now, with HIDDEN_SUFFIX if need be. A new string, or NULL if memory ran out. */
char *page_file_path(const char *folder, const char *name);

/* Whether files of the list are missing or cut short, as a power cut can leave them. Only sizes are looked at, which
 * keeps this quick. A list with a file that has plainly been edited counts as whole: someone has been at work there. */
ocrprep_status page_files_are_lost(const page_files *files, const char *list, bool *lost, ocrprep_error *error);

/* Adds a line for each file that has been set aside, and forgets those. */
ocrprep_status page_files_report(page_files *files, text_list *messages, ocrprep_error *error);
void page_files_free(page_files *files);

#endif
