/* Turns the inputs that the user gave (files, folders, a list) into files, one at a time. */
#ifndef BATCH_INPUTS_WALK_H
#define BATCH_INPUTS_WALK_H

#include "settings/settings.h"

typedef struct walk walk;

typedef enum found_kind {
    FOUND_NAMED,          /* the user named it, so it has to be an image */
    FOUND_STANDARD_INPUT, /* "-" */
    FOUND_IN_FOLDER,
    FOUND_SPECIAL,    /* in a folder, but no regular file */
    FOUND_LOOP,       /* a link to a folder that it lies in */
    FOUND_COPIES,     /* a folder with images that ocrprep made, which are left out; its other files follow */
    FOUND_UNREADABLE, /* a folder; `cause` says why */
} found_kind;

typedef struct found_file {
    char *path; /* the caller frees it */
    found_kind kind;
    int cause; /* an errno */
} found_file;

/* The list of names that the settings ask for: a path, "-" or NULL. */
const char *walk_list_name(const ocrprep_settings *settings);
/* Whether the inputs can be walked twice, which a pipe cannot. */
bool walk_is_repeatable(const text_list *inputs, const ocrprep_settings *settings);
/* Refuses inputs that cannot work, before anything is written. */
ocrprep_status walk_check(const text_list *inputs, const ocrprep_settings *settings, ocrprep_error *error);

/* The run's own output folders are left out. So are the images that ocrprep has made, unless they are only looked among
 * for labels, or a named folder holds no others. Both arguments must outlive the walk. */
ocrprep_status walk_new(const text_list *inputs, const ocrprep_settings *settings, walk **files, ocrprep_error *error);
/* OCRPREP_END after the last. A folder's entries come in the order of their names' bytes. */
ocrprep_status walk_next(walk *files, found_file *found, ocrprep_error *error);
void walk_free(walk *files);

#endif
