/* The inputs of a batch in order, each with its name and key, less those of other shards. One thread at a time. */
#ifndef BATCH_FEED_H
#define BATCH_FEED_H

#include "batch/input.h"
#include "dataset/sources/origins.h"

typedef struct held_input {
    input *source;
} held_input;

/* Start with {operands, settings}. */
typedef struct feed {
    const text_list *operands;
    const ocrprep_settings *settings;
    walk *files;
    label_reader *labels;
    struct {
        held_input *items;
        size_t count, capacity;
    } held; /* the first inputs, read ahead */
    size_t held_taken;
    shared_document *latest; /* that of the latest labelled page */
    origins reviewed;
    disk_table names;   /* those given out, where there is an output folder */
    int64_t place;      /* how many inputs have come, of all shards */
    uint64_t list_hash; /* of their names */
} feed;

/* Does whatever can show that the inputs are wrong, before any output is touched. */
ocrprep_status feed_prepare(feed *inputs, ocrprep_error *error);
/* Shows an input ahead of its turn, before the first feed_next(). OCRPREP_END past the last. */
ocrprep_status feed_peek(feed *inputs, size_t index, const input **source, ocrprep_error *error);
/* `scratch` is a folder for the table of names; NULL if names may repeat. */
void feed_start(feed *inputs, const char *scratch);
/* How many inputs there will be, of all shards; 0 if that cannot be known. */
int64_t feed_count(const feed *inputs);
/* OCRPREP_END after the last. */
ocrprep_status feed_next(feed *inputs, input **source, ocrprep_error *error);
void feed_free(feed *inputs);

#endif
