/* An input's stamp: a hash of all that shapes its pages, besides the settings. --resume keeps a page while it holds. */
#ifndef BATCH_INPUTS_STAMP_H
#define BATCH_INPUTS_STAMP_H

#include "batch/inputs/input.h"
#include "dataset/page/characters.h"
#include "labels/texts/text_source.h"

typedef struct stamp_basis {
    const text_source *texts;           /* may be NULL */
    const labels_settings *transcripts; /* NULL without --transcript */
    uint64_t shared; /* of the files that shape every page, such as the dictionary; 0 if there are none */
    uint64_t format_1_shared;
} stamp_basis;

/* `texts` and `dictionary` may be NULL. */
ocrprep_status stamp_basis_init(stamp_basis *basis, const ocrprep_settings *settings, const text_source *texts,
                                const character_set *dictionary, ocrprep_error *error);
/* Whether any file shapes the pages besides the input and its labels. */
bool stamp_has_other_files(const stamp_basis *basis);

/* `content` is the input's. The stamp is 0 if the input cannot be found. */
ocrprep_status input_stamp(const stamp_basis *basis, const input *source, uint64_t content, uint64_t split_hash,
                           uint64_t *stamp, ocrprep_error *error);
/* Format 1 went by the file's size and time. */
uint64_t input_format_1_stamp(const stamp_basis *basis, const input *source);

#endif
