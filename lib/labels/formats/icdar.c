/* The Robust Reading Competition's files: eight corners a line (2015), or left, top, right, bottom (2013). */
#include <math.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "geometry/measure.h"
#include "labels/fields/origin.h"
#include "labels/format.h"
#include "labels/formats/named_columns.h"
#include "labels/syntax/icdar_table.h"
#include "labels/syntax/json.h"

static bool recognise_quads(const char *text)
{
    return icdar_starts_with(text, QUAD_NUMBERS) || named_columns_count(text) == QUAD_NUMBERS;
}

static bool recognise_boxes(const char *text)
{
    return icdar_starts_with(text, BOX_NUMBERS) || named_columns_count(text) == BOX_NUMBERS;
}

/* Takes off the quotes that the competition's evaluator takes off, or that a spreadsheet put on. */
static char *unwrap(char *text)
{
    if (has_doubled_quotes(text)) {
        unquote_cell(text);
        return text;
    }
    char *last = strrchr(text, '"'), *out = text;
    if (*text != '"' || last == text || last[1])
        return text;
    for (const char *in = text + 1; in < last; in++) {
        in += in[0] == '\\' && in + 1 < last && strchr("\\\"", in[1]);
        *out++ = *in;
    }
    *out = 0;
    return text;
}

/* A spreadsheet cut the text into cells at its commas, and may have put quotes around each. */
static char *join_cells(char *text, const icdar_table *table)
{
    char *out = text;
    bool in_quotes = false;
    for (const char *in = text; *in; in++) {
        if (*in == '"' && !(in_quotes && in[1] == '"'))
            in_quotes = !in_quotes;
        else
            *out++ = *in == '"' ? *in++ : *in == table->separator && !in_quotes ? ',' : *in;
    }
    *out = 0;
    return text;
}

/* Takes off the empty cells that a spreadsheet added. */
static void drop_padding(char *text, const icdar_table *table)
{
    for (size_t length = strlen(text), cell; length; text[length -= cell] = '\0') {
        bool is_quoted = table->is_quoted && length >= 3 && strcmp(text + length - 2, "\"\"") == 0;
        cell = is_quoted ? 3 : 1;
        if (text[length - cell] != table->separator)
            return;
    }
}

static char *take_text(char *rest, const icdar_table *table)
{
    rest = trim_cell(rest);
    if (table->is_padded)
        drop_padding(rest, table);
    if (!table->is_quoted &&
        !(*rest == '"' && skip_padding(rest + 1) > rest + 1 && strncmp(skip_padding(rest + 1), "\"\"", 2) == 0))
        return unwrap(trim_cell(rest));
    /* After a space, as in the 2013 set, a spreadsheet takes the quotes for part of the text. */
    join_cells(rest, table);
    return skip_padding(rest) > rest ? unwrap(trim_cell(rest)) : trim_cell(rest);
}

static ocrprep_status read_shape(const double *n, const icdar_table *table, polygon *outline, ocrprep_error *error)
{
    for (size_t i = 0; table->count == QUAD_NUMBERS && i < table->count; i += 2)
        TRY(polygon_add(outline, (ocrprep_point){n[i], n[i + 1]}, error));
    if (table->count == QUAD_NUMBERS)
        return OCRPREP_OK;
    return label_set_box(outline, n[0], n[1], n[2] + table->has_size * n[0], n[3] + table->has_size * n[1], error);
}

static ocrprep_status read_row(label_file *file, label_item *item, char *line, const icdar_table *table,
                               ocrprep_error *error)
{
    double n[QUAD_NUMBERS], score = NAN, difficulty = 0;
    const char *rest = icdar_after_numbers(line, n, table->count);
    if (!rest)
        return FAIL(error, OCRPREP_BAD_DATA, "the line does not start with %zu coordinates", table->count);
    if (table->has_score && !(rest = icdar_after_numbers(rest, &score, 1)))
        return FAIL(error, OCRPREP_BAD_DATA, "no score follows the coordinates");
    if (table->has_difficulty)
        rest = icdar_after_numbers(rest, &difficulty, 1);

    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_TOP_LEFT, &region, error));
    region->score = score;
    region->ignore = difficulty != 0;
    TRY(read_shape(n, table, &region->outline, error));
    char *text = line + (rest - line);
    if (table->has_script)
        TRY(label_set_type(region, strsep(&text, ","), error));
    TRY(label_set_marked_text(region, table->has_class || !text ? NULL : take_text(text, table), error));
    /* The competition's results have scores, or names that start so. */
    bool is_result = table->has_score || strncasecmp(path_name(file->path), "res_", 4) == 0;
    return is_result ? label_set_guessed(region, error) : OCRPREP_OK;
}

static ocrprep_status read_rows(label_file *file, size_t count, ocrprep_error *error)
{
    icdar_table table;
    label_item *item;
    if (named_columns_count(file->text))
        return named_columns_read(file, error);
    TRY(icdar_table_find(file->text, count, &file->settings->labels, &table, error));
    TRY(label_file_add_page(file, NULL, &item, error));
    for (char *cursor = file->text, *line; (line = label_next_line(file, &cursor));)
        if (*icdar_first_line(line))
            TRY(read_row(file, item, line, &table, error));
    return OCRPREP_OK;
}

static ocrprep_status read_quads(label_file *file, ocrprep_error *error)
{
    return read_rows(file, QUAD_NUMBERS, error);
}

static ocrprep_status read_boxes(label_file *file, ocrprep_error *error)
{
    return read_rows(file, BOX_NUMBERS, error);
}

static unsigned chosen_fields(const ocrprep_settings *settings)
{
    icdar_fields fields = settings->labels.icdar_fields;
    return (fields == ICDAR_SCORE ? 0 : HOLDS(TEXT) | HOLDS(IGNORE)) | (fields >= ICDAR_SCORE ? HOLDS(SCORE) : 0);
}

static void add_fields(label_draft *draft, const ocrprep_region *region, const char *separator, bool always_quoted)
{
    buffer *out = &draft->out;
    unsigned fields = chosen_fields(draft->settings);
    if (fields & HOLDS(SCORE)) {
        buffer_add_text(out, separator);
        buffer_add_number(out, isnan(region->score) ? 1 : region->score, SCORE_DECIMALS);
    }
    const char *text =
        fields & HOLDS(TEXT) ? draft_plain_text(draft, draft_marked_text(draft, region, ""), "\r\n") : "";
    if (*text) {
        bool quoted = always_quoted || strchr("\" \t,;", text[0]) || strchr(" \t", text[strlen(text) - 1]) ||
                      skip_padding(text) > text || ends_in_no_break_space(text);
        buffer_printf(out, "%s%s", separator, quoted ? "\"" : "");
        for (; *text; text++) {
            buffer_add_text(out, quoted && strchr("\\\"", *text) ? "\\" : "");
            buffer_add_char(out, *text);
        }
        buffer_add_text(out, quoted ? "\"" : "");
    }
    buffer_add_char(out, '\n');
}

static void add_quads(label_draft *draft, const ocrprep_page *page, bool always_quoted)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        for (int k = 0; k < 4; k++)
            buffer_printf(&draft->out, "%s%ld,%ld", k ? "," : "", lroundf(region->points[k].x),
                          lroundf(region->points[k].y));
        add_fields(draft, region, ",", always_quoted);
    }
}

/* Some programs keep the quotes, so a page has them only if its texts would otherwise be taken for something else. */
static void write_quads(label_draft *draft, const ocrprep_page *page, const char *image)
{
    (void)image;
    const label_draft before = *draft;
    add_quads(draft, page, false);
    if (draft->out.failed || icdar_is_plain(buffer_text(&draft->out) + before.out.size, &draft->settings->labels))
        return;
    buffer_truncate(&draft->out, before.out.size);
    memcpy(draft->lost, before.lost, sizeof draft->lost);
    add_quads(draft, page, true);
}

static void write_boxes(label_draft *draft, const ocrprep_page *page, const char *image)
{
    (void)image;
    for (size_t i = 0; i < page->regions.count; i++) {
        bounds box = polygon_bounds(page->regions.items[i].points, 4);
        buffer_printf(&draft->out, "%ld, %ld, %ld, %ld", lroundf(box.left), lroundf(box.top), lroundf(box.right),
                      lroundf(box.bottom));
        add_fields(draft, &page->regions.items[i], ", ", true);
    }
}

const label_format icdar2015_format = {
    .name = "icdar2015",
    .summary = "ICDAR 2015: four corners and the text",
    .extensions = ".txt .csv ",
    .recognise = recognise_quads,
    .read = read_quads,
    .file_prefix = "gt_",
    .holds = HOLDS(TILT) | HOLDS(OVERHANG) | HOLDS(EMPTY_PAGE) | HOLDS(NAME),
    .also_holds = chosen_fields,
    .has_origin_file = true,
    .write = write_quads,
};

const label_format icdar2013_format = {
    .name = "icdar2013",
    .summary = "ICDAR 2013: a level box and the text",
    .extensions = ".txt .csv ",
    .recognise = recognise_boxes,
    .read = read_boxes,
    .file_prefix = "gt_",
    .holds = HOLDS(OVERHANG) | HOLDS(EMPTY_PAGE) | HOLDS(NAME),
    .also_holds = chosen_fields,
    .has_origin_file = true,
    .write = write_boxes,
};
