/* Finds labels that are likely to be wrong, by reading their images with the built-in reader. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "dataset/check/check.h"
#include "net/builtin.h"
#include "read/builtin_recognizer.h"

/* A label's suspicion is the logarithm of how much likelier the reading is, less this many times that of how unlikely
 * the reading itself is: a crop that the reader cannot make out says little against its label. */
#define UNSURE_WEIGHT 5
#define LEAST_SUSPICION 5

ocrprep_status readings_open(ocrprep_check *check, ocrprep_error *error)
{
    const ocrprep_check_options *options = &check->options;
    if (!options->recognizer)
        return options->weights ? FAIL(error, OCRPREP_BAD_ARGUMENT, "--weights needs --recognizer builtin")
                                : OCRPREP_OK;
    if (strcmp(options->recognizer, BUILTIN_RECOGNIZER) != 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "labels are checked with --recognizer builtin alone (--weights runs a tuned one)");
    TRY(check_protect(check, options->weights, error));
    TRY(builtin_open(options->weights, &check->networks, error));
    return builtin_reader(check->networks, &check->reader, error);
}

ocrprep_status readings_read(const ocrprep_check *check, checked_sample *item, ocrprep_error *error)
{
    line_reading reading = {0};
    label_odds odds;
    ocrprep_status status =
        builtin_weigh_label(check->reader, ocrprep_image_view(item->image), item->label, &reading, &odds, error);
    item->suspicion =
        reading.count > 0 && !reading.doubt ? odds.of_reading - odds.of_label + UNSURE_WEIGHT * odds.of_reading : 0;
    buffer_add_text(&item->reading, "it reads \"");
    for (size_t i = 0; i < reading.count; i++)
        buffer_add_text(&item->reading, reading.items[i].text);
    buffer_add_char(&item->reading, '"');
    free(reading.items);
    return status == OCRPREP_OK ? buffer_status(&item->reading, error) : status;
}

ocrprep_status readings_judge(ocrprep_check *check, checked_sample *item, ocrprep_error *error)
{
    if (!(item->suspicion >= LEAST_SUSPICION))
        return OCRPREP_OK;
    item->has_finding = true;
    TRY(finding_tally_add(&check->findings[FINDING_WRONG_LABEL], item, item->suspicion, item->reading.data, error));
    suspect *added = LIST_ADD(&check->suspects);
    if (!added)
        return FAIL_MEMORY(error);
    *added = (suspect){.split = item->split, .suspicion = item->suspicion, .place = check->suspects.count};
    TRY(text_replace(&added->name, item->name, error));
    return text_replace(&added->detail, item->reading.data, error);
}

static int compare_suspects(const void *first, const void *second)
{
    const suspect *a = first, *b = second;
    return a->suspicion != b->suspicion ? ORDER(b->suspicion, a->suspicion) : ORDER(a->place, b->place);
}

void readings_report(ocrprep_check *check)
{
    if (!check->options.found || check->suspects.count == 0)
        return;
    qsort(check->suspects.items, check->suspects.count, sizeof(suspect), compare_suspects);
    for (const suspect *at = check->suspects.items; at < check->suspects.items + check->suspects.count; at++)
        check->options.found(check->options.context, &(ocrprep_finding){finding_words[FINDING_WRONG_LABEL].name,
                                                                        split_names[at->split], at->name, at->detail});
}

void readings_close(ocrprep_check *check)
{
    for (size_t i = 0; i < check->suspects.count; i++) {
        free(check->suspects.items[i].name);
        free(check->suspects.items[i].detail);
    }
    free(check->suspects.items);
    builtin_free(check->networks);
}
