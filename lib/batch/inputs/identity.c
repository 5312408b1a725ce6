#include "batch/inputs/identity.h"

#include <stdlib.h>
#include <string.h>

#include "batch/inputs/format_1_inputs.h"
#include "core/file.h"
#include "core/hash.h"
#include "store/content.h"
#include "store/place.h"

/* How many sources with an input's content are tried, where each try costs a look at the disk. */
#define MOST_TRIES 16

/* One input, while it is being identified. */
typedef struct sighting {
    identities *known;
    source_table *sources;
    input *source;
    const char *place; /* as seen from the output folder; empty for a pipe */
    int64_t size;
    uint64_t content;
    bool is_hashed;
    uint64_t shows; /* as in source_facts */
    known_source found;
} sighting;

typedef ocrprep_status sighting_step(sighting *seen, ocrprep_error *error);

/* An image that lies inside its label file is taken to be beside that. */
static char *absolute_place(const input *source)
{
    if (source->in_memory && !source->labels)
        return strdup("");
    if (!source->in_memory || path_exists(source->file.path))
        return place_of_file(source->file.path);
    const char *labels = source->labels->file;
    char *path = text_format("%.*s%s", (int)(path_name(labels) - labels), labels, path_name(source->file.path));
    char *place = path ? place_of_file(path) : NULL;
    free(path);
    return place;
}

static ocrprep_status with_sighting(identities *known, input *source, sighting_step *step, ocrprep_error *error)
{
    char *absolute = absolute_place(source), *place = absolute;
    if (absolute && *absolute) {
        place = place_from(known->folder->place, absolute);
        free(absolute);
    }
    sighting seen = {known, &known->folder->earlier.sources, source, place};
    struct stat facts;
    if (source->in_memory)
        seen.size = (int64_t)source->content.size;
    else if (stat(source->file.path, &facts) == 0)
        seen.size = facts.st_size;
    seen.shows = source->is_page_image && source->labels ? origin_key(&source->document_page) : 0;
    ocrprep_status status = seen.place ? step(&seen, error) : FAIL_MEMORY(error);
    free(place);
    return status;
}

static ocrprep_status hash_content(sighting *seen, ocrprep_error *error)
{
    identities *known = seen->known;
    bool is_last =
        !seen->source->in_memory && known->last_hashed.place && strcmp(known->last_hashed.place, seen->place) == 0;
    if (!seen->is_hashed && !is_last) {
        TRY(input_content(seen->source, &known->last_hashed.content, error));
        TRY(text_replace(&known->last_hashed.place, seen->source->in_memory ? NULL : seen->place, error));
    }
    seen->content = seen->is_hashed ? seen->content : known->last_hashed.content;
    seen->is_hashed = true;
    return OCRPREP_OK;
}

static void forget_unless(sighting *seen, bool fits)
{
    if (!fits)
        seen->found = (known_source){0};
}

static bool may_show_the_same(const sighting *seen)
{
    uint64_t shows = seen->found.facts.shows;
    return shows <= ORIGIN_UNSURE || seen->shows <= ORIGIN_UNSURE || shows == seen->shows;
}

/* Finds the source without reading the input. */
static ocrprep_status find_in_place(sighting *seen, ocrprep_error *error)
{
    if (seen->shows > ORIGIN_UNSURE)
        TRY(source_by_page_shown(seen->sources, seen->shows, &seen->found, error));
    if (!source_exists(&seen->found) && (seen->shows || !*seen->place)) {
        TRY(source_by_key(seen->sources, source_name_key(&seen->source->name), &seen->found, error));
        forget_unless(seen, may_show_the_same(seen));
    }
    if (!source_exists(&seen->found) && *seen->place) {
        TRY(source_by_place(seen->sources, seen->place, &seen->found, error));
        forget_unless(seen, may_show_the_same(seen));
    }
    return OCRPREP_OK;
}

static ocrprep_status is_gone(sighting *seen, bool *gone, ocrprep_error *error)
{
    const char *place, *path;
    TRY(source_table_paths(seen->sources, &seen->found, &place, &path, error));
    *gone = !*place || !folder_holds(seen->known->folder->path, place, NULL);
    return OCRPREP_OK;
}

static ocrprep_status find_moved(sighting *seen, ocrprep_error *error)
{
    bool has_size, gone = false;
    TRY(source_table_has_size(seen->sources, seen->size, &has_size, error));
    if (has_size)
        TRY(hash_content(seen, error));
    if (!has_size || seen->content <= CONTENT_OTHER)
        return OCRPREP_OK;
    TRY(source_by_content(seen->sources, seen->content, path_name(seen->source->file.path), 0, &seen->found, error));
    forget_unless(seen, may_show_the_same(seen));
    if (source_exists(&seen->found))
        return OCRPREP_OK;
    for (int skip = 0; skip < MOST_TRIES && !gone; skip++) {
        TRY(source_by_content(seen->sources, seen->content, NULL, skip, &seen->found, error));
        if (!source_exists(&seen->found))
            break;
        TRY(is_gone(seen, &gone, error));
    }
    forget_unless(seen, gone && may_show_the_same(seen));
    return OCRPREP_OK;
}

/* Keeps the source that was found if it is one of format 1, and the input is its file. */
static ocrprep_status try_format_1(sighting *seen, ocrprep_error *error)
{
    identities *known = seen->known;
    bool matches = false;
    input_id id = {seen->found.facts.format_1_input};
    if (id.key && !seen->found.is_taken && !seen->found.facts.is_repeat) {
        TRY(hash_content(seen, error));
        TRY(input_stamp(known->stamps, seen->source, seen->content, seen->found.facts.split_hash, &id.stamp, error));
        TRY(format_1_input_matches(known->folder, known->engine, known->stamps, seen->source, id, &matches, error));
    }
    forget_unless(seen, matches);
    if (!matches || seen->source->labels || stamp_has_other_files(known->stamps))
        return OCRPREP_OK;
    /* Nothing but the file has shaped its pages, so they hold even if its time has changed. */
    return output_restamp(known->folder, &id, error);
}

static ocrprep_status find_format_1(sighting *seen, ocrprep_error *error)
{
    TRY(source_by_key(seen->sources, source_name_key(&seen->source->name), &seen->found, error));
    TRY(try_format_1(seen, error));
    for (int skip = 0; skip < MOST_TRIES && !source_exists(&seen->found); skip++) {
        TRY(source_by_content(seen->sources, CONTENT_UNKNOWN, path_name(seen->source->file.path), skip, &seen->found,
                              error));
        if (!source_exists(&seen->found))
            break;
        /* Each try may decode a page, so of the files that are still where they were, only the first is tried. */
        const char *place, *path;
        TRY(source_table_paths(seen->sources, &seen->found, &place, &path, error));
        forget_unless(seen, skip == 0 || !path_exists(path) || same_file(path, seen->source->file.path));
        TRY(try_format_1(seen, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status find_elsewhere(sighting *seen, ocrprep_error *error)
{
    if (!*seen->place || seen->known->listed == seen->sources->earlier_count)
        return OCRPREP_OK;
    TRY(find_moved(seen, error));
    if (source_exists(&seen->found) || !feed_owns(seen->known->inputs, seen->source))
        return OCRPREP_OK;
    return find_format_1(seen, error);
}

/* Whether a source that has the input's usual name, but neither its place nor its content, is an earlier state of it.
 * An absolute path says so. Format 1 kept no working folder: one that holds the output folder is taken to be that. */
static ocrprep_status is_earlier_state(const sighting *seen, bool *is_earlier, ocrprep_error *error)
{
    *is_earlier = seen->source->file.path[0] == '/' && !seen->shows;
    if (*is_earlier || !seen->found.facts.format_1_input)
        return OCRPREP_OK;
    char *here = place_of_folder(".");
    if (!here)
        return FAIL_MEMORY(error);
    *is_earlier = place_is_within(here, seen->known->folder->place) || !path_exists(seen->source->file.path);
    free(here);
    return OCRPREP_OK;
}

/* Gives a new input its usual name, with other digits for as long as another source has it. */
static ocrprep_status choose_name(sighting *seen, ocrprep_error *error)
{
    source_name name = seen->source->name;
    for (bool is_usual = true;; is_usual = false) {
        bool is_earlier = false;
        TRY(source_by_key(seen->sources, source_name_key(&name), &seen->found, error));
        bool is_free = !seen->found.is_listed && !seen->found.is_taken;
        if (is_free && !source_may_have_pages(&seen->found.facts))
            break;
        if (is_free && is_usual)
            TRY(is_earlier_state(seen, &is_earlier, error));
        if (is_earlier)
            return OCRPREP_OK;
        source_name_vary(&name, hash_bytes(seen->place, strlen(seen->place), 0));
    }
    seen->found = (known_source){.facts = {name}};
    return OCRPREP_OK;
}

/* What the source is now. One whose file cannot be found keeps what was known of it. */
static ocrprep_status update_facts(sighting *seen, source_facts *facts, ocrprep_error *error)
{
    const input *source = seen->source;
    TRY(hash_content(seen, error));
    *facts = seen->found.facts;
    if (seen->content != CONTENT_NONE) {
        facts->content = seen->content;
        facts->size = seen->size;
        facts->format_1_input = 0;
    }
    facts->shows = seen->shows > ORIGIN_UNSURE || !facts->shows ? seen->shows : facts->shows;
    if (!facts->document)
        facts->document = source->shown_document ? source->shown_document : document_key(&facts->name);
    return split_plan_choose(&seen->known->splits, source, seen->place, facts, error);
}

static bool same_facts(const source_facts *a, const source_facts *b)
{
    return a->content == b->content && a->size == b->size && a->split_hash == b->split_hash &&
           a->name_hash == b->name_hash && a->document == b->document && a->shows == b->shows &&
           a->format_1_input == b->format_1_input && a->is_repeat == b->is_repeat;
}

/* Writes the source's line, unless an earlier line says the same. */
static ocrprep_status put_on_record(sighting *seen, const source_facts *facts, ocrprep_error *error)
{
    const char *place = NULL, *path = NULL, *now = facts->format_1_input ? "" : seen->place;
    if (seen->found.line_at && same_facts(facts, &seen->found.facts))
        TRY(source_table_paths(seen->sources, &seen->found, &place, &path, error));
    if (!place || strcmp(place, now) != 0 || strcmp(path, seen->source->file.path) != 0)
        return output_note_source(seen->known->folder, facts, now, seen->source->file.path, error);
    seen->found.is_taken = true;
    return source_table_mark(seen->sources, &seen->found, error);
}

/* An earlier release left no record in the folder of --draw. Its drawings are known by the names of their sources. */
static ocrprep_status is_drawing_of_source(const sighting *seen, bool *is_drawing, ocrprep_error *error)
{
    const input *source = seen->source;
    known_source drawn = {0};
    if (source->file.kind == FOUND_IN_FOLDER && !source->is_page_image)
        TRY(source_by_key(seen->sources, source->shown_document, &drawn, error));
    *is_drawing = source_may_have_pages(&drawn.facts);
    return OCRPREP_OK;
}

static ocrprep_status find_source(sighting *seen, ocrprep_error *error)
{
    TRY(find_in_place(seen, error));
    if (!source_exists(&seen->found))
        TRY(find_elsewhere(seen, error));
    if (source_exists(&seen->found))
        return OCRPREP_OK;
    TRY(is_drawing_of_source(seen, &seen->source->passed_over, error));
    if (seen->source->passed_over)
        return input_remark(seen->source, error, "passed over: ocrprep made it from another of the inputs");
    return choose_name(seen, error);
}

static ocrprep_status settle(sighting *seen, ocrprep_error *error)
{
    input *source = seen->source;
    identities *known = seen->known;
    TRY(find_source(seen, error));
    if (source->passed_over)
        return OCRPREP_OK;
    int page = source->labels ? source->labels->page->number : 0, uses;
    uint64_t key = input_key(&seen->found.facts.name, page);
    TRY(disk_table_get(&known->uses, key, &uses, error));
    source->passed_over = uses++ > 0 && !source->labels;
    if (source->passed_over)
        return input_remark(source, error, "passed over: it is among the inputs more than once");
    TRY(disk_table_put(&known->uses, key, &uses, error));

    source_facts facts;
    TRY(update_facts(seen, &facts, error));
    facts.name = source_name_of_repeat(&facts.name, uses);
    facts.is_repeat = uses > 1;
    TRY(put_on_record(seen, &facts, error));
    source->name = facts.name;
    source->split_hash = facts.split_hash;
    source->id.key = input_key(&facts.name, page);
    if (!source->shown_document)
        source->document_page.content = facts.content;
    TRY(input_stamp(known->stamps, source, seen->content, facts.split_hash, &source->id.stamp, error));
    source->id.format_1_stamp = input_format_1_stamp(known->stamps, source);
    return output_note_input(known->folder, &source->id, &source->name, source->position, error);
}

ocrprep_status identities_settle(identities *known, input *source, ocrprep_error *error)
{
    return source->passed_over ? OCRPREP_OK : with_sighting(known, source, settle, error);
}

static ocrprep_status mark_listed(sighting *seen, ocrprep_error *error)
{
    TRY(find_in_place(seen, error));
    seen->known->unknown += !source_exists(&seen->found);
    if (!source_exists(&seen->found) || seen->found.is_listed)
        return OCRPREP_OK;
    seen->known->listed += source_may_have_pages(&seen->found.facts);
    seen->found.is_listed = true;
    return source_table_mark(seen->sources, &seen->found, error);
}

static ocrprep_status follow_move(sighting *seen, ocrprep_error *error)
{
    TRY(find_in_place(seen, error));
    if (source_exists(&seen->found))
        return OCRPREP_OK;
    TRY(find_elsewhere(seen, error));
    if (!source_exists(&seen->found))
        return OCRPREP_OK;
    source_facts facts;
    seen->known->listed++;
    TRY(update_facts(seen, &facts, error));
    return put_on_record(seen, &facts, error);
}

static ocrprep_status count_document(sighting *seen, ocrprep_error *error)
{
    TRY(find_in_place(seen, error));
    if (source_may_have_pages(&seen->found.facts))
        return OCRPREP_OK;
    return split_plan_count(&seen->known->splits, seen->source, seen->place, error);
}

typedef struct preview {
    identities *known;
    sighting_step *step;
    input_visitor *visit;
    void *context;
} preview;

static ocrprep_status preview_input(void *context, input *source, ocrprep_error *error)
{
    const preview *job = context;
    if (source->passed_over)
        return OCRPREP_OK;
    TRY(job->visit(job->context, source, error));
    return with_sighting(job->known, source, job->step, error);
}

/* Moves are followed before any page is done, and by every shard alike, so that no two inputs take one source, and so
 * that a new page of a folder that was renamed gets that folder's split. */
ocrprep_status identities_prepare(identities *known, input_visitor *visit, void *context, ocrprep_error *error)
{
    source_table *sources = &known->folder->earlier.sources;
    known->uses = (disk_table){known->folder->journals, sizeof(int)};
    known->splits = (split_plan){&known->folder->settings->dataset, sources};
    if (sources->earlier_count > 0)
        TRY(feed_preview(known->inputs, false, preview_input, &(preview){known, mark_listed, visit, context}, error));
    if (known->unknown > 0 && known->listed < sources->earlier_count)
        TRY(feed_preview(known->inputs, false, preview_input, &(preview){known, follow_move, visit, context}, error));
    if (split_plan_begin(&known->splits))
        TRY(feed_preview(known->inputs, false, preview_input, &(preview){known, count_document, visit, context},
                         error));
    return split_plan_finish(&known->splits, error);
}

void identities_free(identities *known)
{
    split_plan_free(&known->splits);
    disk_table_free(&known->uses);
    free(known->last_hashed.place);
}
