/* Which of an output folder's sources an input is, and so its name, its split and its stamp.
 *
 * An input is the source that has its place, as seen from the output folder. Failing that, it is a source with its
 * content that is not among this run's inputs, if that one's file is gone or has the same file name: the file was
 * moved, or its folder was copied. The image of a reviewed page is the source that shows the same page. Any other is
 * new. */
#ifndef BATCH_INPUTS_IDENTITY_H
#define BATCH_INPUTS_IDENTITY_H

#include "batch/inputs/feed.h"
#include "batch/inputs/split_plan.h"
#include "batch/inputs/stamp.h"

/* Start with {inputs, folder, engine, stamps}. One thread at a time. */
typedef struct identities {
    feed *inputs;
    output_folder *folder;
    const ocrprep_engine *engine;
    const stamp_basis *stamps;
    split_plan splits;
    disk_table uses;        /* how often each input's key has come */
    size_t listed, unknown; /* the earlier sources that are among the inputs, and the inputs that are not among those */
    struct {
        char *place;
        uint64_t content;
    } last_hashed; /* the labelled pages of one file come one after another */
} identities;

/* Looks through the inputs for sources that have stayed or moved, and plans the splits. `visit` sees each input that is
 * looked at on the way. */
ocrprep_status identities_prepare(identities *known, input_visitor *visit, void *context, ocrprep_error *error);
/* Sets the input's name, id and split hash, and puts it on record; or passes it over. */
ocrprep_status identities_settle(identities *known, input *source, ocrprep_error *error);
void identities_free(identities *known);

#endif
