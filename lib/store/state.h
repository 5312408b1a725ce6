/* A store's insides. store.c opens it and answers questions about its record, rule.c decides what may be replaced,
 * changes.c writes, and removal.c removes. What is declared here needs the store's lock to be held. */
#ifndef STORE_STATE_H
#define STORE_STATE_H

#include "store/input_files.h"
#include "store/store.h"

/* What to do with a new file, given the one that has its name. */
typedef enum action {
    ACTION_CREATE,
    ACTION_REPLACE,
    ACTION_SET_ASIDE, /* the old file, and then create */
    ACTION_ADOPT,     /* the old file has the same content, so it stays and is put on record */
    ACTION_DISCARD,   /* the new file */
} action;

typedef struct change {
    recorded_file entry; /* with no name for the file that the user named */
    partial_file file;
    action what;
} change;

struct ocrprep_store {
    char *folder, *place;
    char *named_file; /* NULL without OCRPREP_STORE_ONE_FILE */
    unsigned flags;
    pthread_mutex_t lock;
    file_record record;
    input_files inputs;
    struct {
        change *items;
        size_t count, capacity;
    } changes;    /* new files, in case they must be taken back, and replacements that wait; none in a batch */
    bool refused; /* a file was in the way */
    bool has_recorded;
    text_list messages;
};

/* NULL stands for the file that the user named. A new string, or NULL if memory ran out. */
char *store_path(const ocrprep_store *store, const char *name);
ocrprep_status store_check_name(const ocrprep_store *store, const char *name, ocrprep_error *error);

ocrprep_status rule_inspect(const ocrprep_store *store, const char *name, const char *path, found_state *found,
                            ocrprep_error *error);
/* Sets next->what. */
ocrprep_status rule_decide(ocrprep_store *store, change *next, ocrprep_error *error);

/* Renames an edited file, and tells the user. */
ocrprep_status change_set_aside(ocrprep_store *store, const char *path, ocrprep_error *error);
/* Puts the entry on record and then, while no other process can do the same, gives `file` its name. It may be NULL. */
ocrprep_status change_record(ocrprep_store *store, const recorded_file *entry, partial_file *file, bool is_new,
                             ocrprep_error *error);
/* Abandons the replacements that wait. After a refusal it also takes the new files back. */
void changes_drop(ocrprep_store *store);

ocrprep_status removal_remove(ocrprep_store *store, const char *name, const char *path, ocrprep_error *error);

/* The source of a result of standard input. No two such results count as being of the same input. */
enum { SOURCE_PIPE = 1 };

#endif
