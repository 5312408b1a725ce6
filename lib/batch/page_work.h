/* The work on one decoded page, as plain steps. */
#ifndef BATCH_PAGE_WORK_H
#define BATCH_PAGE_WORK_H

#include "batch/inputs/input.h"
#include "dataset/page/characters.h"
#include "engine/engine.h"
#include "labels/texts/text_source.h"

typedef struct page_work {
    const ocrprep_engine *engine;
    text_source *texts;
    const layout *layout; /* NULL without an output folder */
    const input *source;
    const character_set *dictionary; /* NULL without --dictionary */
    page_facts facts;
    page_output output; /* the record and the pixels, and the files so far */
    bool sorts_for_reading;
    bool wants_baselines; /* whatever the setting "format" is */
    struct pdf_work *pdf; /* NULL unless a searchable PDF is written */
} page_work;

/* Fills in the record and makes the page's files, in memory. A failure is that of the page alone. */
ocrprep_status page_work_run(page_work *work, ocrprep_error *error);
/* For a page that failed, once its pixels are freed: takes the names of crops out of its record. */
void page_work_forget_crops(ocrprep_page *page);

#endif
