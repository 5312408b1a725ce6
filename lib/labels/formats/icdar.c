/* The Robust Reading Competition's files: eight corners a line (2015), or left, top, right, bottom (2013). */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/measure.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

enum { QUAD_NUMBERS = 8, BOX_NUMBERS = 4, START_OF_LINE = 400 };

/* What follows the line's first `count` numbers, or NULL if it has fewer. */
static const char *after_numbers(const char *line, double *numbers, size_t count)
{
    if (scan_numbers(&line, numbers, count) != count)
        return NULL;
    const char *next = line + strspn(line, " \t");
    return *next == ',' ? next + 1 : next;
}

static bool starts_with_numbers(const char *text, size_t count)
{
    double numbers[QUAD_NUMBERS];
    const char *start = skip_space(text), *rest = after_numbers(start, numbers, count);
    return rest && rest <= start + strcspn(start, "\r\n");
}

static bool recognise_quads(const char *text)
{
    return starts_with_numbers(text, QUAD_NUMBERS);
}

/* Fractions would make it some other format. */
static bool recognise_boxes(const char *text)
{
    double n[BOX_NUMBERS];
    return starts_with_numbers(text, BOX_NUMBERS) && after_numbers(text, n, BOX_NUMBERS) && n[2] > 1 && n[3] > 1;
}

static bool starts_with_score(const char *text)
{
    double score;
    const char *end = text;
    return scan_numbers(&end, &score, 1) == 1 && score >= 0 && score <= 1 && memchr(text, '.', end - text) &&
           (*end == ',' || !*skip_space(end));
}

/* Other data sets' files look the same, but go on with more corners or an angle. */
static bool starts_with_more_numbers(const char *text)
{
    double numbers[3];
    return scan_numbers(&text, numbers, COUNT_OF(numbers)) == COUNT_OF(numbers);
}

/* The multilingual competitions put the script's name before the text. */
static bool starts_with_script(const char *text)
{
    static const char *const scripts[] = {"Arabic,", "Bangla,", "Chinese,", "Hindi,", "Japanese,",
                                          "Korean,", "Latin,",  "Mixed,",   "None,",  "Symbols,"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (strncmp(text, scripts[i], strlen(scripts[i])) == 0)
            return true;
    return false;
}

/* As a spreadsheet saves one. */
static bool is_empty_row(const char *line)
{
    return !line[strspn(line, ", \t")];
}

/* Whether what follows the coordinates passes the test on every line. */
static bool every_line(const char *text, size_t count, bool (*test)(const char *))
{
    double numbers[QUAD_NUMBERS];
    bool any = false;
    for (; *(text = skip_space(text)); text += strcspn(text, "\n")) {
        char line[START_OF_LINE];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text);
        if (is_empty_row(line))
            continue;
        const char *rest = after_numbers(line, numbers, count);
        if (!rest || !test(rest))
            return false;
        any = true;
    }
    return any;
}

/* A spreadsheet cuts a text at its commas, and saves every row with as many cells as the longest. */
static bool looks_padded(const char *text, size_t count)
{
    size_t first = 0, lines = 0, padded = 0;
    for (size_t length; *(text = skip_space(text)); text += length) {
        length = strcspn(text, "\n");
        size_t commas = 0;
        for (size_t i = 0; i < length; i++)
            commas += text[i] == ',';
        first = lines++ ? first : commas;
        if (commas != first)
            return false;
        padded += text[length - 1] == ',' && strspn(text, ",") < length;
    }
    return first > count && padded > 0 && lines > 1;
}

/* Takes off the quotes that the competition's evaluator takes off, or that a spreadsheet put on. */
static char *unwrap(char *text)
{
    if (has_doubled_quotes(text)) {
        unquote_cell(text);
        return text;
    }
    char *first = text + strspn(text, " \t"), *last = strrchr(first, '"');
    if (*first != '"' || last == first || *skip_space(last + 1))
        return text;
    char *out = text;
    for (const char *in = first + 1; in < last; in++) {
        in += in[0] == '\\' && in + 1 < last && strchr("\\\"", in[1]);
        *out++ = *in;
    }
    *out = 0;
    return text;
}

static ocrprep_status read_row(label_file *file, label_item *item, char *line, size_t count, bool has_script,
                               ocrprep_error *error)
{
    double n[QUAD_NUMBERS], score = NAN;
    const char *rest = after_numbers(line, n, count);
    if (!rest)
        return FAIL(error, OCRPREP_BAD_DATA, "the line does not start with %zu coordinates", count);
    if (file->settings->labels.icdar_fields >= ICDAR_SCORE && !(rest = after_numbers(rest, &score, 1)))
        return FAIL(error, OCRPREP_BAD_DATA, "no score follows the coordinates");

    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_TOP_LEFT, &region, error));
    region->score = score;
    char *text = line + (rest - line);
    if (has_script)
        TRY(label_set_type(region, strsep(&text, ","), error));
    if (count == BOX_NUMBERS)
        TRY(label_set_box(region, n[0], n[1], n[2], n[3], error));
    for (size_t i = 0; count == QUAD_NUMBERS && i < count; i += 2)
        TRY(polygon_add(&region->outline, (ocrprep_point){n[i], n[i + 1]}, error));
    return label_set_marked_text(region, unwrap(trim(text)), error);
}

static ocrprep_status read_rows(label_file *file, size_t count, ocrprep_error *error)
{
    bool guesses = file->settings->labels.icdar_fields == ICDAR_AUTO;
    if (guesses && every_line(file->text, count, starts_with_score))
        return FAIL(error, OCRPREP_BAD_DATA,
                    "line 1: a number from 0 to 1 follows the coordinates on every line, and could be a score or the "
                    "text: choose with --icdar-fields");
    if (guesses && every_line(file->text, count, starts_with_more_numbers))
        return FAIL(
            error, OCRPREP_BAD_DATA,
            "line 1: every line has more than ICDAR's %zu numbers; if the rest are text, say --icdar-fields text",
            count);
    bool has_script = guesses && every_line(file->text, count, starts_with_script);
    label_item *item;
    TRY(label_file_add_page(file, NULL, &item, error));
    if (looks_padded(file->text, count))
        TRY(page_warn(item->page, error,
                      "commas at the ends of lines were read as text; if a spreadsheet added them to %s, remove them",
                      file->path));
    for (char *cursor = file->text, *line; (line = label_next_line(file, &cursor));)
        if (!is_empty_row(line))
            TRY(read_row(file, item, line, count, has_script, error));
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
        bool quoted = always_quoted || strchr("\" \t", text[0]) || strchr(" \t", text[strlen(text) - 1]) ||
                      (draft->settings->labels.icdar_fields == ICDAR_AUTO &&
                       (starts_with_score(text) || starts_with_more_numbers(text) || starts_with_script(text)));
        buffer_printf(out, "%s%s", separator, quoted ? "\"" : "");
        for (; *text; text++) {
            buffer_add_text(out, quoted && strchr("\\\"", *text) ? "\\" : "");
            buffer_add_char(out, *text);
        }
        buffer_add_text(out, quoted ? "\"" : "");
    }
    buffer_add_char(out, '\n');
}

static void write_quads(label_draft *draft, const ocrprep_page *page, const char *image)
{
    (void)image;
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        for (int k = 0; k < 4; k++)
            buffer_printf(&draft->out, "%s%ld,%ld", k ? "," : "", lroundf(region->points[k].x),
                          lroundf(region->points[k].y));
        add_fields(draft, region, ",", false);
    }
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
    .write = write_boxes,
};
