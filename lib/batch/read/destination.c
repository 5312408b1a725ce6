#include "batch/read/destination.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "batch/inputs/option_files.h"
#include "codecs/document.h"
#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "labels/format.h"
#include "store/content.h"
#include "store/place.h"

/* The formats that have a file for each input, and that the ending of a file's name can stand for. */
static const struct own_format {
    const char *name, *extension;
    result_kind kind;
} own_formats[] = {
    {"text", ".txt", RESULT_TEXT},
    {"pdf", ".pdf", RESULT_PDF},
    {"tsv", ".tsv", RESULT_LABELS},
    {"jsonl", ".jsonl", RESULT_LABELS},
};

static const struct own_format *own_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(own_formats); i++)
        if (strcmp(own_formats[i].name, name) == 0)
            return &own_formats[i];
    return NULL;
}

static const char *format_of_extension(const char *path)
{
    for (size_t i = 0; path && i < COUNT_OF(own_formats); i++)
        if (strcasecmp(own_formats[i].extension, path_extension(path)) == 0)
            return own_formats[i].name;
    return path && strcasecmp(path_extension(path), ".hocr") == 0 ? "hocr" : NULL;
}

static bool is_named_as_results(const char *path)
{
    for (const label_format *const *format = label_formats; *format; format++)
        if (label_format_has_extension(*format, path))
            return true;
    return format_of_extension(path) != NULL;
}

static ocrprep_status choose_format(destination *to, const ocrprep_read_options *options, ocrprep_error *error)
{
    const char *file = options->output && !path_is_folder(options->output) ? options->output : NULL;
    const char *implied = format_of_extension(file);
    to->format = options->format ? options->format : implied ? implied : "text";
    const struct own_format *own = own_format_named(to->format);
    const label_format *labels = NULL;
    ocrprep_error unknown;
    if (!own && label_format_find(to->format, &labels, &unknown) != OCRPREP_OK)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--format takes text, pdf or a label format, and %s", unknown.message);
    to->kind = own ? own->kind : RESULT_LABELS;
    bool is_one_file = file && (own ? strcasecmp(own->extension, path_extension(file)) == 0
                                    : label_format_has_extension(labels, file));
    if (file && !is_one_file && is_named_as_results(file))
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "the ending of '%s' does not suit the format %s (change it or -f, or end the name with / for a "
                    "folder)",
                    file, to->format);
    to->place = !options->output ? PLACE_CALLER
                : is_one_file    ? PLACE_ONE_FILE
                : own            ? PLACE_FILE_PER_INPUT
                                 : PLACE_LABEL_FOLDER;
    struct stat facts;
    to->is_stream = is_one_file && stat(file, &facts) == 0 && !S_ISREG(facts.st_mode);
    to->resumes = options->resume;
    if (to->resumes && to->place != PLACE_FILE_PER_INPUT)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "--resume needs an output folder (-o DIR), and the format text, pdf, tsv or jsonl");
    return OCRPREP_OK;
}

/* A file that was met in a folder keeps its path below that folder. */
static const char *own_part(const destination *to, const found_file *input)
{
    for (size_t i = 0; input->kind == FOUND_IN_FOLDER && i < to->operands->count; i++) {
        const char *folder = to->operands->items[i], *rest = input->path + strlen(folder);
        if (folder[0] && strncmp(input->path, folder, strlen(folder)) == 0 && (*rest == '/' || rest[-1] == '/') &&
            !strstr(rest, "/../"))
            return rest + strspn(rest, "/");
    }
    return input->kind == FOUND_STANDARD_INPUT ? "stdin" : path_name(input->path);
}

/* NAME.txt for the first copy, then NAME-2.txt and so on. NULL if memory ran out. */
static char *numbered_name(const destination *to, const found_file *input, int copy)
{
    const char *stem = own_part(to, input), *extension = own_format_named(to->format)->extension;
    int length = (int)(path_extension(stem) - stem);
    return copy == 1 ? text_format("%.*s%s", length, stem, extension)
                     : text_format("%.*s-%d%s", length, stem, copy, extension);
}

/* NAME.txt; or NAME-2.txt and so on, if that is an input, or was made from another. The caller frees it. */
static ocrprep_status name_result(const destination *to, const found_file *input, char **name, uint64_t *source,
                                  ocrprep_error *error)
{
    *name = NULL;
    TRY(store_source(to->store, input->path, source, error));
    for (int copy = 1;; copy++) {
        free(*name);
        if (!(*name = numbered_name(to, input, copy)))
            return FAIL_MEMORY(error);
        if (!store_is_taken(to->store, *name, *source) && !ocrprep_store_protects(to->store, *name))
            return OCRPREP_OK;
    }
}

/* Hidden files there are the store's record, and files that are being written. */
static ocrprep_status is_result(const destination *to, const found_file *input, bool *result, ocrprep_error *error)
{
    *result = false;
    if (to->place != PLACE_FILE_PER_INPUT || input->kind != FOUND_IN_FOLDER)
        return OCRPREP_OK;
    char *place = place_of_file(input->path);
    bool is_within = place && place_is_within(store_place(to->store), place);
    char *name = is_within ? place_from(store_place(to->store), place) : NULL;
    ocrprep_status status = !place || (is_within && !name) ? FAIL_MEMORY(error) : OCRPREP_OK;
    found_state found = {FILE_FOREIGN};
    bool is_hidden = name && path_name(name)[0] == '.';
    if (name && !is_hidden)
        status = store_inspect(to->store, name, &found, error);
    *result = is_hidden || found.state == FILE_OURS || found.state == FILE_EDITED;
    free(place);
    free(name);
    return status;
}

/* CONTENT_NONE for a pipe, or a file that cannot be read. */
static ocrprep_status content_to_read(const found_file *input, uint64_t *content, ocrprep_error *error)
{
    *content = CONTENT_NONE;
    if (input->kind != FOUND_STANDARD_INPUT)
        TRY(content_of_file(input->path, content, error));
    *content = *content > CONTENT_OTHER ? *content : CONTENT_NONE;
    return OCRPREP_OK;
}

/* Never 0, which the record has for a file that lacks pages. */
static uint64_t options_for(const destination *to, const found_file *input)
{
    uint64_t texts = to->texts ? text_source_stamp(to->texts, input->path) : 0;
    return hash_bytes(&texts, sizeof texts, to->options) | 1;
}

/* An input with a failed page is tried again, unless someone has been at work on its file. */
static ocrprep_status compare_with_record(const destination *to, const found_file *input, input_verdict *verdict,
                                          ocrprep_error *error)
{
    char *name;
    uint64_t source, content = CONTENT_NONE;
    found_state found = {FILE_ABSENT};
    ocrprep_status status = name_result(to, input, &name, &source, error);
    if (status == OCRPREP_OK)
        status = store_inspect(to->store, name, &found, error);
    free(name);
    TRY(status);
    if (found.recorded.source_content != CONTENT_NONE)
        TRY(content_to_read(input, &content, error));
    if (content == CONTENT_NONE || content != found.recorded.source_content)
        *verdict = INPUT_TO_READ;
    else if (found.recorded.options == 0)
        *verdict = found.state == FILE_EDITED ? INPUT_IS_DONE : INPUT_TO_READ;
    else
        *verdict = found.recorded.options == options_for(to, input) ? INPUT_IS_DONE : INPUT_HAD_OTHER_OPTIONS;
    return OCRPREP_OK;
}

ocrprep_status destination_judge(const destination *to, const found_file *input, input_verdict *verdict,
                                 ocrprep_error *error)
{
    bool result;
    TRY(is_result(to, input, &result, error));
    *verdict = result ? INPUT_IS_RESULT : INPUT_TO_READ;
    return to->resumes && !result ? compare_with_record(to, input, verdict, error) : OCRPREP_OK;
}

typedef ocrprep_status input_step(destination *to, const found_file *input, ocrprep_error *error);

static ocrprep_status protect_input(destination *to, const found_file *input, ocrprep_error *error)
{
    uint64_t source;
    TRY(store_source(to->store, input->path, &source, error));
    TRY(key_map_put(&to->given, source, true, error));
    return ocrprep_store_protect(to->store, input->path, error);
}

/* An input that has no result takes over one of its name that was made from the same content, unless that one's own
 * input is given too. So a folder that was moved or copied is not read into NAME-2.txt. */
static ocrprep_status follow_move(destination *to, const found_file *input, ocrprep_error *error)
{
    uint64_t source, content = CONTENT_NONE;
    TRY(store_source(to->store, input->path, &source, error));
    const char *former = NULL;
    for (int copy = 1;; copy++) {
        char *name = numbered_name(to, input, copy);
        if (!name)
            return FAIL_MEMORY(error);
        recorded_file line = store_recorded(to->store, name);
        bool is_input = ocrprep_store_protects(to->store, name);
        free(name);
        if (!line.name && !is_input)
            return former ? store_reassign(to->store, former, source, error) : OCRPREP_OK;
        if (line.source == source)
            return OCRPREP_OK;
        if (former || line.source_content == CONTENT_NONE || key_map_get(&to->given, line.source))
            continue;
        if (content == CONTENT_NONE)
            TRY(content_to_read(input, &content, error));
        former = content == line.source_content ? line.name : NULL;
    }
}

static ocrprep_status check_result(destination *to, const found_file *input, ocrprep_error *error)
{
    input_verdict verdict = INPUT_TO_READ;
    TRY(follow_move(to, input, error));
    if (to->resumes)
        TRY(compare_with_record(to, input, &verdict, error));
    if (verdict == INPUT_IS_DONE)
        return OCRPREP_OK;
    char *name;
    uint64_t source;
    ocrprep_status status = name_result(to, input, &name, &source, error);
    if (status == OCRPREP_OK)
        status = ocrprep_store_check(to->store, name, input->path, error);
    free(name);
    return status;
}

/* In a folder this goes by names, so as not to open every file twice. One that proves to be a page anyway is checked
 * then. */
static ocrprep_status look_ahead(destination *to, const ocrprep_settings *settings, input_step *step,
                                 ocrprep_error *error)
{
    walk *files;
    TRY(walk_new(to->operands, settings, &files, error));
    found_file input;
    ocrprep_status status;
    while ((status = walk_next(files, &input, error)) == OCRPREP_OK) {
        bool result = false;
        bool is_page =
            input.kind == FOUND_NAMED || (input.kind == FOUND_IN_FOLDER && path_has_image_extension(input.path));
        if (is_page && (status = is_result(to, &input, &result, error)) == OCRPREP_OK && !result)
            status = step(to, &input, error);
        free(input.path);
        if (status != OCRPREP_OK)
            break;
    }
    walk_free(files);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

/* Whether a later run over a folder of these inputs could meet the file. A list of inputs may name any folder. */
static ocrprep_status lies_among_inputs(const destination *to, const char *path, const ocrprep_settings *settings,
                                        bool *is_among, ocrprep_error *error)
{
    char *folder = place_of_file(path);
    ocrprep_status status = folder ? OCRPREP_OK : FAIL_MEMORY(error);
    if (folder)
        *strrchr(folder, '/') = '\0';
    *is_among = walk_list_name(settings) != NULL;
    for (size_t i = 0; i < to->operands->count && !*is_among && status == OCRPREP_OK; i++) {
        char *input = place_of_folder(to->operands->items[i]);
        status = input ? OCRPREP_OK : FAIL_MEMORY(error);
        *is_among = input && path_exists(input) && (place_is_within(folder, input) || place_is_within(input, folder));
        free(input);
    }
    free(folder);
    return status;
}

ocrprep_status destination_open(destination *to, const ocrprep_read_options *options, const ocrprep_settings *settings,
                                ocrprep_error *error)
{
    TRY(choose_format(to, options, error));
    if (to->place == PLACE_CALLER)
        return OCRPREP_OK;
    unsigned flags = (to->place == PLACE_ONE_FILE ? OCRPREP_STORE_ONE_FILE : 0) |
                     (settings->output.overwrite ? OCRPREP_STORE_OVERWRITE : 0);
    bool is_among_inputs = false;
    if (to->place == PLACE_ONE_FILE && to->kind == RESULT_PDF)
        TRY(lies_among_inputs(to, options->output, settings, &is_among_inputs, error));
    flags |= is_among_inputs ? STORE_RECORDS_NAMED_FILE : 0;
    TRY(store_open(options->output, flags, &to->store, error));
    TRY(ocrprep_store_protect(to->store, walk_list_name(settings), error));
    TRY(option_files_protect(settings, to->store, error));
    bool can_look_ahead = walk_is_repeatable(to->operands, settings);
    if (can_look_ahead)
        TRY(look_ahead(to, settings, protect_input, error));
    if (can_look_ahead && to->place == PLACE_FILE_PER_INPUT)
        TRY(look_ahead(to, settings, check_result, error));
    return to->place == PLACE_ONE_FILE ? ocrprep_store_check(to->store, NULL, NULL, error) : OCRPREP_OK;
}

void destination_clear(destination *to)
{
    partial_free(&to->file);
    ocrprep_store_free(to->store);
    key_map_free(&to->given);
    free(to->entry.name);
}

ocrprep_status destination_begin(destination *to, const found_file *input, ocrprep_error *error)
{
    if (to->place == PLACE_FILE_PER_INPUT) {
        free(to->entry.name);
        TRY(name_result(to, input, &to->entry.name, &to->entry.source, error));
        to->entry.options = options_for(to, input);
        TRY(content_to_read(input, &to->entry.source_content, error));
    } else if (to->place != PLACE_ONE_FILE) {
        return OCRPREP_OK;
    }
    TRY(folder_make(store_folder(to->store), error));
    partial_free(&to->file);
    return store_begin(to->store, to->entry.name, to->entry.source, &to->file, error);
}

ocrprep_status destination_write(void *context, const void *bytes, size_t size, ocrprep_error *error)
{
    destination *to = context;
    if (to->place != PLACE_CALLER)
        return partial_append(&to->file, bytes, size, error);
    return to->print ? to->print(to->print_context, bytes, size, error) : OCRPREP_OK;
}

ocrprep_status destination_end(destination *to, bool lacks_pages, ocrprep_error *error)
{
    if (to->place != PLACE_FILE_PER_INPUT && to->place != PLACE_ONE_FILE)
        return OCRPREP_OK;
    to->entry.options = lacks_pages ? 0 : to->entry.options;
    return store_end_as(to->store, to->entry, &to->file, error);
}
