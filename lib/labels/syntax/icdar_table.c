#include "labels/syntax/icdar_table.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/page.h"
#include "labels/syntax/scan.h"

#define SEPARATORS ",;\t"
#define BETWEEN_CELLS SEPARATORS " \""
/* Fewer rows may have the same number of commas by chance. */
#define SURELY_PADDED_ROWS 3

static const char *line_end(const char *line)
{
    return line + strcspn(line, "\n");
}

/* Steps over a number, which may be in quotes. */
static bool take_number(const char **text, double *number)
{
    const char *start = skip_padding(*text + strspn(*text, " \t"));
    bool is_quoted = *start == '"';
    char *end;
    start = skip_padding(start + is_quoted);
    if (!*start || !strchr("+-.0123456789", *start))
        return false;
    *number = text_scan_real(start, &end);
    if (end == start || !isfinite(*number) || (is_quoted && *end++ != '"') || !strchr(SEPARATORS " \n", *end))
        return false;
    *number = CLAMP(*number, -LARGEST_NUMBER, LARGEST_NUMBER);
    *text = end;
    return true;
}

/* Steps over what follows a number, and returns the sign in it, or a space. */
static char take_separator(const char **text)
{
    size_t blanks = strspn(*text, " \t");
    char sign = (*text)[blanks] == ',' || (*text)[blanks] == ';' ? (*text)[blanks]
                : memchr(*text, '\t', blanks)                    ? '\t'
                                                                 : ' ';
    *text += blanks + (sign == ',' || sign == ';');
    return sign;
}

const char *icdar_after_numbers(const char *line, double *numbers, size_t count)
{
    char separator = ' ';
    for (size_t i = 0; i < count; i++) {
        if (!take_number(&line, &numbers[i]))
            return NULL;
        /* Commas among other signs are decimal ones. */
        char sign = take_separator(&line);
        if (sign != ' ' && separator != ' ' && sign != separator && (i + 1 < count || sign == ','))
            return NULL;
        separator = sign == ' ' ? separator : sign;
    }
    return line;
}

static bool is_empty_row(const char *line)
{
    return strchr("\n", line[strspn(line, BETWEEN_CELLS)]);
}

static const char *next_line(const char *line)
{
    return line_end(line) + (*line_end(line) == '\n');
}

const char *icdar_first_line(const char *text)
{
    while (*text && (is_empty_row(text) || strncmp(text, "sep=", 4) == 0))
        text = next_line(text);
    return text;
}

/* The first row at or after `line`, or NULL. */
static const char *find_row(const char *line)
{
    line = icdar_first_line(line);
    return *line ? line : NULL;
}

/* Boxes of less than a pixel would be some other format's fractions. */
bool icdar_starts_with(const char *text, size_t count)
{
    double n[QUAD_NUMBERS];
    return icdar_after_numbers(icdar_first_line(text), n, count) && (count == QUAD_NUMBERS || (n[2] > 1 && n[3] > 1));
}

/* Each of these tests what follows a row's coordinates. */

static bool is_score(const char *rest, char separator)
{
    (void)separator;
    double score;
    const char *end = rest;
    return take_number(&end, &score) && score >= 0 && score <= 1 && memchr(rest, '.', end - rest) &&
           (take_separator(&end) != ' ' || end == line_end(end));
}

/* RCTW-17 has 0 or 1, and then the text in quotes. */
static bool is_difficulty(const char *rest, char separator)
{
    rest = skip_padding(rest);
    return (*rest == '0' || *rest == '1') && rest[1] == separator && *skip_padding(rest + 2) == '"';
}

/* The multilingual competitions put the script's name before the text. */
static bool is_script(const char *rest, char separator)
{
    static const char *const scripts[] = {"Arabic,", "Bangla,", "Chinese,", "Hindi,", "Japanese,",
                                          "Korean,", "Latin,",  "Mixed,",   "None,",  "Symbols,"};
    for (size_t i = 0; i < COUNT_OF(scripts) && separator == ','; i++)
        if (strncmp(rest, scripts[i], strlen(scripts[i])) == 0)
            return true;
    return false;
}

static bool is_class(const char *rest, char separator)
{
    (void)separator;
    return strncmp(rest, "text", 4) == 0 && strchr("\n", rest[4]);
}

/* A number in a cell of its own, with another cell after it: a row's own number has pushed the corners along, say. */
static bool is_extra_column(const char *rest, char separator)
{
    double number;
    return take_number(&rest, &number) && take_separator(&rest) == separator && !is_empty_row(rest);
}

/* Only commas stand unquoted in a text. Any other separator starts another cell. */
static bool has_another_cell(const char *rest, char separator)
{
    bool in_quotes = false;
    for (; strchr(";\t", separator) && *rest && *rest != '\n'; rest++) {
        in_quotes ^= *rest == '"';
        if (*rest == separator && !in_quotes)
            return !is_empty_row(rest);
    }
    return false;
}

static bool ends_in_separator(const char *rest, char separator)
{
    return separator != ' ' && line_end(rest) > rest && line_end(rest)[-1] == separator;
}

/* DOTA's rows end in a class and a difficulty. */
static bool ends_in_difficulty(const char *rest, char separator)
{
    const char *last = rest + strcspn(rest, " \n");
    return separator == ' ' && *rest != '"' && last[0] == ' ' && last[1] && strchr("012", last[1]) &&
           strchr("\n", last[2]);
}

static bool has_more_numbers(const char *rest, char separator, size_t count)
{
    double number;
    for (size_t i = 0; i < count; i++)
        if (!take_number(&rest, &number) || (take_separator(&rest) != separator && rest != line_end(rest)))
            return false;
    return true;
}

/* Other data sets' files go on with more corners, or an angle. */
static bool has_three_numbers(const char *rest, char separator)
{
    return has_more_numbers(rest, separator, 3);
}

static bool has_two_more_corners(const char *rest, char separator)
{
    return has_more_numbers(rest, separator, 4);
}

/* How many rows pass the test. */
static size_t count_rows(const char *text, const icdar_table *table, bool (*test)(const char *rest, char separator))
{
    size_t count = 0;
    double numbers[QUAD_NUMBERS];
    for (const char *row = find_row(text); row; row = find_row(next_line(row))) {
        const char *rest = icdar_after_numbers(row, numbers, table->count);
        count += rest && (!test || test(rest, table->separator));
    }
    return count;
}

/* A spreadsheet cuts a text at its commas, and saves every row with as many cells as the longest. */
static bool looks_padded(const char *text, const icdar_table *table)
{
    size_t first = 0, rows = 0, padded = 0;
    for (const char *row = find_row(text); row; row = find_row(next_line(row))) {
        size_t separators = 0;
        bool in_quotes = false;
        const char *end = line_end(row);
        for (const char *at = row; at < end; at++) {
            in_quotes ^= *at == '"';
            separators += *at == table->separator && !in_quotes;
        }
        first = rows++ ? first : separators;
        if (separators != first)
            return false;
        end -= table->is_quoted && end - row > 2 && strncmp(end - 2, "\"\"", 2) == 0 ? 2 : 0;
        padded += end[-1] == table->separator;
    }
    return table->separator != ' ' && first > table->count && padded > 0 && rows > 1;
}

static ocrprep_status refuse(const char *cause, ocrprep_error *error)
{
    return FAIL(error, OCRPREP_BAD_DATA, "%s; if all that follows the coordinates is text, say --icdar-fields text",
                cause);
}

static ocrprep_status find_fields(const char *text, bool texts_matter, icdar_table *table, ocrprep_error *error)
{
    size_t rows = count_rows(text, table, NULL);
    if (rows == 0)
        return OCRPREP_OK;
    table->is_padded = looks_padded(text, table) || (rows > 1 && count_rows(text, table, ends_in_separator) == rows);
    table->has_script = count_rows(text, table, is_script) == rows;
    table->has_difficulty = !table->is_quoted && count_rows(text, table, is_difficulty) == rows;
    table->has_class = rows > 1 && count_rows(text, table, is_class) == rows;
    if (!texts_matter)
        return OCRPREP_OK;
    if (count_rows(text, table, is_score) == rows)
        return FAIL(error, OCRPREP_BAD_DATA,
                    "a number from 0 to 1 follows the coordinates on every line, and could be a score or the text: "
                    "choose with --icdar-fields");
    if (count_rows(text, table, has_three_numbers) == rows || count_rows(text, table, has_two_more_corners) ||
        (rows > 1 && !table->has_difficulty && count_rows(text, table, is_extra_column) == rows))
        return refuse("there are more than ICDAR's numbers on a line", error);
    if (rows > 1 && count_rows(text, table, ends_in_difficulty) == rows)
        return refuse("every line ends in a word and a digit, which could be a class and a difficulty", error);
    if (count_rows(text, table, has_another_cell))
        return refuse("a line has another column after its text", error);
    if (table->is_padded && table->separator == ',' && rows < SURELY_PADDED_ROWS)
        return refuse("lines end in commas, which must be removed if a spreadsheet added them", error);
    return OCRPREP_OK;
}

static ocrprep_status check_corners(const char *text, ocrprep_error *error)
{
    double n[BOX_NUMBERS];
    for (const char *row = find_row(text); row; row = find_row(next_line(row)))
        if (icdar_after_numbers(row, n, BOX_NUMBERS) && (n[2] < n[0] || n[3] < n[1]))
            return FAIL(error, OCRPREP_BAD_DATA,
                        "the box %g,%g,%g,%g is not left, top, right, bottom: say --icdar-box size if the last two "
                        "are a width and a height, or --icdar-box corners",
                        n[0], n[1], n[2], n[3]);
    return OCRPREP_OK;
}

ocrprep_status icdar_table_find(const char *text, size_t count, const labels_settings *settings, icdar_table *table,
                                ocrprep_error *error)
{
    *table = (icdar_table){count, .has_size = settings->icdar_box == BOX_SIZE,
                           .has_score = settings->icdar_fields >= ICDAR_SCORE};
    const char *row = icdar_first_line(text);
    table->is_quoted = row[strspn(row, " ")] == '"';
    table->separator = take_number(&row, &(double){0}) ? take_separator(&row) : ',';
    if (settings->icdar_box == BOX_AUTO && count == BOX_NUMBERS)
        TRY(check_corners(text, error));
    return settings->icdar_fields == ICDAR_AUTO ? find_fields(text, !settings->boxes_only, table, error) : OCRPREP_OK;
}

bool icdar_is_plain(const char *text, const labels_settings *settings)
{
    icdar_table table;
    return icdar_table_find(text, QUAD_NUMBERS, settings, &table, NULL) == OCRPREP_OK && !table.is_padded &&
           !table.has_script && !table.has_difficulty && !table.has_class;
}
