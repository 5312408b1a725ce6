#include "dataset/layouts/totals.h"
#include "dataset/layouts/label_order.h"

#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "dataset/page/characters.h"
#include "dataset/page/filters.h"
#include "dataset/splits/leaks.h"
#include "dataset/splits/splits.h"

typedef struct totals {
    const layout *layout;
    size_t pages[SPLIT_COUNT], samples[SPLIT_COUNT];
    size_t without_text, doubted, unaccepted; /* the crops that were set apart */
    unsigned unaccepted_origins;              /* a bit for each of origin_names */
    size_t with_text, normalized, flattened, over_limit, longest;
    character_set characters;
    buffer scratch;
} totals;

static ocrprep_status begin(void *state, index_files *pass, ocrprep_error *error)
{
    (void)error;
    ((totals *)state)->layout = pass->layout;
    return OCRPREP_OK;
}

static void count_text(totals *found, const char *text, size_t times)
{
    const layout *rules = found->layout;
    if (rules->forbidden && strpbrk(text, rules->forbidden)) {
        found->flattened += times;
        buffer_truncate(&found->scratch, 0);
        text_add_plain(&found->scratch, text, rules->forbidden);
        text = buffer_text(&found->scratch);
    }
    size_t length = utf8_length(text);
    found->with_text += times;
    found->longest = MAX(found->longest, length);
    found->over_limit += rules->stock_limit > 0 && length > rules->stock_limit ? times : 0;
    characters_add(&found->characters, text);
}

static void count_set_apart(totals *found, const ocrprep_region *region)
{
    if (!region_has_text(region)) {
        found->without_text++;
    } else if (region->doubt) {
        found->doubted++;
    } else {
        found->unaccepted++;
        for (int i = 0; origin_names[i]; i++)
            found->unaccepted_origins |= (unsigned)(strcmp(origin_names[i], region_origin(region)) == 0) << i;
    }
}

static ocrprep_status add(void *state, index_files *pass, ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    (void)pass;
    totals *found = state;
    found->pages[split_of(page)] += !page->error && !json_object_get(notes, LEFT_OUT_NOTE);
    found->normalized += (size_t)json_integer_value(json_object_get(notes, NORMALIZED_NOTE));
    label_order order = label_order_of(found->layout, page); /* a mirrored bracket is another character */
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < page->regions.count && status == OCRPREP_OK; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        if (region_is_set_apart(region))
            count_set_apart(found, region);
        if (!region_is_sample(region))
            continue;
        found->samples[split_of(page)] += 1 + region->copies.count;
        const char *text = region->text;
        if (region_has_text(region) && (status = label_to_layout(&order, &text, error)) == OCRPREP_OK)
            count_text(found, text, 1 + region->copies.count);
    }
    buffer_free(&order.text);
    return status == OCRPREP_OK ? buffer_status(&found->scratch, error) : status;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static ocrprep_status report_splits(totals *found, index_files *pass, ocrprep_error *error)
{
    const dataset_settings *settings = &pass->settings->dataset;
    double shares[SPLIT_COUNT] = {0};
    if (!settings_split_shares(settings, shares) && found->pages[SPLIT_VAL] + found->pages[SPLIT_TEST] == 0)
        return OCRPREP_OK;
    buffer *line = &found->scratch;
    buffer_truncate(line, 0);
    bool has_empty = false;
    for (split_part part = 0; part < SPLIT_COUNT; part++) {
        size_t pages = found->pages[part], samples = found->samples[part];
        if (pages == 0 && shares[part] == 0)
            continue;
        has_empty |= pages == 0;
        buffer_printf(line, "%s%s: %zu page%s", line->size ? "; " : "", split_names[part], pages, plural(pages));
        if (found->layout->name_crop)
            buffer_printf(line, ", %zu sample%s", samples, plural(samples));
    }
    TRY(buffer_status(line, error));
    if (!pass->quiet)
        TRY(text_list_printf(pass->messages, error, "%s", buffer_text(line)));
    if (!has_empty)
        return OCRPREP_OK;
    return text_list_printf(pass->messages, error, "a split is empty: add documents, or try another --seed%s",
                            settings->split_by == SPLIT_BY_PAGE ? "" : ", or divide documents with --split-by page");
}

static ocrprep_status report_texts(const totals *found, index_files *pass, ocrprep_error *error)
{
    text_list *messages = pass->messages;
    const layout *rules = found->layout;
    size_t without =
        found->samples[SPLIT_TRAIN] + found->samples[SPLIT_VAL] + found->samples[SPLIT_TEST] - found->with_text;
    if (found->normalized > 0)
        TRY(text_list_printf(messages, error, "--normalize changed %zu text%s", found->normalized,
                             plural(found->normalized)));
    if (found->flattened > 0)
        TRY(text_list_printf(messages, error, "%s cannot hold %sline breaks: replaced by spaces in %zu label%s",
                             rules->name, strchr(rules->forbidden, '\t') ? "tabs or " : "", found->flattened,
                             plural(found->flattened)));
    if (rules->text == TEXT_OPTIONAL && found->with_text > 0 && without > 0)
        TRY(text_list_printf(messages, error, "%zu sample%s with no text among the others (--min-length 1 skips those)",
                             without, plural(without)));
    if (found->over_limit > 0)
        TRY(text_list_printf(
            messages, error,
            "%zu label%s of more than %zu characters: trainers drop those unless their limit is raised "
            "(the longest has %zu)",
            found->over_limit, plural(found->over_limit), rules->stock_limit, found->longest));
    return OCRPREP_OK;
}

static ocrprep_status report_set_apart(const totals *found, index_files *pass, ocrprep_error *error)
{
#define SET_APART ": set apart in %s/" UNLABELLED_FOLDER
    bool has_texts = found->with_text + found->doubted + found->unaccepted > 0;
    if (found->without_text > 0)
        TRY(text_list_printf(pass->messages, error, "%zu crop%s with no text" SET_APART "%s", found->without_text,
                             plural(found->without_text), pass->folder,
                             has_texts ? "" : " (texts come from --text-from, --transcript or --recognizer)"));
    if (found->doubted > 0)
        TRY(text_list_printf(pass->messages, error, "%zu crop%s with a doubtful text" SET_APART, found->doubted,
                             plural(found->doubted), pass->folder));
    char names[64] = "";
    for (int i = 0; origin_names[i]; i++)
        if (found->unaccepted_origins >> i & 1)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? "," : "", origin_names[i]);
    if (found->unaccepted > 0)
        TRY(text_list_printf(pass->messages, error,
                             "%zu crop%s with a text that is unconfirmed, unlikely or not asked for" SET_APART
                             " (--accept-origin %s takes such texts as labels)",
                             found->unaccepted, plural(found->unaccepted), pass->folder, names));
    return OCRPREP_OK;
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    totals *found = state;
    TRY(report_splits(found, pass, error));
    TRY(report_set_apart(found, pass, error));
    TRY(report_texts(found, pass, error));
    /* Where the user has a dictionary, a second one in another order would only mislead. */
    if (found->layout->text == TEXT_UNUSED || found->with_text == 0 || pass->settings->dataset.dictionary)
        return OCRPREP_OK;
    dictionary_write(&found->characters, &pass->pending);
    return index_flush(pass, error, DICTIONARY_FILE);
}

static void release(void *state)
{
    buffer_free(&((totals *)state)->scratch);
}

const indexer dataset_totals = {sizeof(totals), begin, add, .finish = finish, .release = release};
