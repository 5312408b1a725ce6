#include "onnx/models/alphabet.h"

#include <stdlib.h>
#include <string.h>

#include "core/text_file.h"
#include "core/utf8.h"
#include "pipeline/prehandle.h"

#define METADATA_KEY "character"
#define MOST_FILE_SIZE (16 << 20)

/* Empty lines at the end are no entries. */
static ocrprep_status split_lines(char *text, text_list *entries, ocrprep_error *error)
{
    while (text[strspn(text, "\r\n")]) {
        char *line = text, *end = line + strcspn(line, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        TRY(text_list_add(entries, line, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status split_characters(const char *text, text_list *characters, ocrprep_error *error)
{
    while (*text) {
        const char *start = text;
        utf8_next(&text);
        TRY(text_list_printf(characters, error, "%.*s", (int)(text - start), start));
    }
    return OCRPREP_OK;
}

/* Blanks after an entry are an editor's, but an entry may itself be one. */
static void trim_end(char *entry)
{
    for (size_t end = strlen(entry); end > 1 && strchr(" \t", entry[end - 1]); end--)
        entry[end - 1] = '\0';
}

/* A dictionary of one line, as docTR's are, has an entry for each character. */
static ocrprep_status parse(char *text, text_list *entries, ocrprep_error *error)
{
    if (utf8_fault(text))
        return FAIL(error, OCRPREP_BAD_DATA, "it is not UTF-8");
    TRY(split_lines(text, entries, error));
    for (size_t i = 0; entries->count > 1 && i < entries->count; i++)
        trim_end(entries->items[i]);
    if (entries->count != 1)
        return OCRPREP_OK;
    text_list line = *entries;
    *entries = (text_list){0};
    ocrprep_status status = split_characters(line.items[0], entries, error);
    text_list_free(&line);
    return status;
}

static ocrprep_status read_entries(const onnx_model *model, const char *file, text_list *entries, ocrprep_error *error)
{
    buffer text = {0};
    ocrprep_status status = file ? text_file_read(file, NULL, MOST_FILE_SIZE, &text, error)
                                 : onnx_model_metadata(model, METADATA_KEY, &text.data, error);
    if (status == OCRPREP_OK && text.data)
        status = parse(text.data, entries, error);
    buffer_free(&text);
    if (status != OCRPREP_OK)
        error_prefix(error, "the dictionary %s%s", file ? "" : "in ", file ? file : model->path);
    return status;
}

/* PP-OCR's classes are the blank, the entries and most often a space; docTR's are the entries and the blank. */
static ocrprep_status arrange(const text_list *entries, size_t count, bool blank_last, text_list *classes,
                              ocrprep_error *error)
{
    bool adds_space = !blank_last && entries->count + 2 == count;
    if (!adds_space && entries->count + 1 != count)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "has %zu entries, but the model's %zu classes need %zu%s",
                    entries->count, count, count - (blank_last ? 1 : 2),
                    blank_last ? "" : " (or one more, if it has no class for a space)");
    if (!blank_last)
        TRY(text_list_add(classes, "", error));
    for (size_t i = 0; i < entries->count; i++) {
        /* It may be a stray line in the space's place, which would shift every later character. */
        if (!entries->items[i][0] && !adds_space)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "has an empty entry on line %zu", i + 1);
        TRY(text_list_add(classes, entries->items[i], error));
    }
    return classes->count < count ? text_list_add(classes, adds_space ? " " : "", error) : OCRPREP_OK;
}

static ocrprep_status read_with(const onnx_model *model, const char *file, size_t count, bool blank_last,
                                text_list *parsed, text_list *classes, ocrprep_error *error)
{
    if (count < 2)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s has one class; a recogniser has at least two", model->path);
    TRY(read_entries(model, file, parsed, error));
    const model_facts *facts = !file && parsed->count == 0 && model->config ? pipeline_facts(model->config) : NULL;
    if (facts && facts->vocabulary)
        TRY(split_characters(facts->vocabulary, parsed, error));
    const text_list *entries = facts && !facts->vocabulary ? &facts->classes : parsed;
    if (!file && entries->count == 0)
        return FAIL(
            error, OCRPREP_BAD_ARGUMENT,
            "%s has %zu classes, and no dictionary in its metadata, an inference.yml or a config.json (name one with "
            "--characters)",
            model->path, count);
    ocrprep_error fault;
    if (arrange(entries, count, blank_last, classes, &fault) == OCRPREP_OK)
        return OCRPREP_OK;
    const char *source = file ? file : facts ? model->config_name : "metadata";
    return FAIL(error, fault.status, "%s: the dictionary %s%s %s", model->path, file ? "" : "in its ", source,
                fault.message);
}

ocrprep_status alphabet_read(const onnx_model *model, const char *file, size_t count, bool blank_last,
                             text_list *classes, ocrprep_error *error)
{
    text_list parsed = {0};
    ocrprep_status status = read_with(model, file, count, blank_last, &parsed, classes, error);
    text_list_free(&parsed);
    return status;
}
