/* Tesseract's TSV: a row for each page, block, paragraph, line and word. It does not name its image. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "labels/format.h"
#include "labels/words.h"

#define HEADER "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext"

/* The columns that are read. */
enum { LEVEL, PAGE, LEFT, TOP, WIDTH, HEIGHT, CONFIDENCE, TEXT, COLUMNS };
static const char *const column_names[COLUMNS] = {"level", "page_num", "left", "top",
                                                  "width", "height",   "conf", "text"};
enum { MOST_CELLS = 64 };
enum { ROW_PAGE = 1, ROW_BLOCK, ROW_PARAGRAPH, ROW_LINE, ROW_WORD };

typedef struct table_reader {
    label_file *file;
    label_item *item;
    size_t cell_count, place[COLUMNS]; /* as the latest header has them */
    double line_row[TEXT];             /* of the line whose words come next */
    bool line_due;                     /* that line is not a region yet */
    ocrprep_region *line;
    line_words words;
    size_t blank_words, full_words;
} table_reader;

static bool recognise(const char *text)
{
    char header[sizeof HEADER * 4];
    text = skip_space(text);
    snprintf(header, sizeof header, "%.*s", (int)strcspn(text, "\n"), text);
    return strcasestr(header, "page_num") && strcasestr(header, "word_num") && !strpbrk(header, "{<");
}

/* Columns go by name, since pandas adds one and spreadsheets move them. */
static ocrprep_status read_header(table_reader *reader, char *line, ocrprep_error *error)
{
    char *cells[MOST_CELLS];
    reader->cell_count = split_row(line, cells, MOST_CELLS);
    if (reader->cell_count == 1)
        return FAIL(error, OCRPREP_BAD_DATA, "the columns must have tabs between them");
    for (size_t column = 0; column < COLUMNS; column++) {
        size_t at = 0;
        while (at < reader->cell_count && strcasecmp(trim(cells[at]), column_names[column]) != 0)
            at++;
        if (at == reader->cell_count)
            return FAIL(error, OCRPREP_BAD_DATA, "there is no column \"%s\"", column_names[column]);
        reader->place[column] = at;
    }
    return OCRPREP_OK;
}

static ocrprep_status add_box(table_reader *reader, const double *row, ocrprep_region **region, ocrprep_error *error)
{
    TRY(label_add_region(reader->file, reader->item, STARTS_TOP_LEFT, region, error));
    return label_set_box(*region, row[LEFT], row[TOP], row[LEFT] + row[WIDTH], row[TOP] + row[HEIGHT], error);
}

static ocrprep_status end_line(table_reader *reader, ocrprep_error *error)
{
    if (reader->line_due)
        TRY(add_box(reader, reader->line_row, &reader->line, error));
    if (reader->line)
        TRY(words_finish(&reader->words, reader->line, error));
    reader->line = NULL;
    reader->line_due = false;
    return OCRPREP_OK;
}

static ocrprep_status read_word(table_reader *reader, const double *row, const char *text, ocrprep_error *error)
{
    double confidence = row[CONFIDENCE] < 0 ? NAN : row[CONFIDENCE] / 100;
    bool line_due = reader->line_due;
    reader->line_due = false;
    reader->blank_words += !*text;
    reader->full_words += *text != 0;
    if (!*text)
        return OCRPREP_OK; /* Tesseract reports a rule or a picture as a line of one blank word. */
    if (line_due && !label_wants_words(reader->file))
        TRY(add_box(reader, reader->line_row, &reader->line, error));
    if (reader->line) {
        words_add(&reader->words, " ", text, confidence);
        return OCRPREP_OK;
    }
    ocrprep_region *word;
    TRY(add_box(reader, row, &word, error));
    return label_set_read_text(word, text, confidence, error);
}

static ocrprep_status read_row(table_reader *reader, char *line, ocrprep_error *error)
{
    char *cells[MOST_CELLS + 1];
    double row[TEXT];
    size_t count = split_row(line, cells, reader->cell_count + 1);
    if (count > reader->cell_count && *skip_space(cells[reader->cell_count]))
        return FAIL(error, OCRPREP_BAD_DATA, "there are more than %zu columns", reader->cell_count);
    for (size_t i = 0; i < TEXT; i++)
        if (reader->place[i] >= count || !text_to_real(trim(cells[reader->place[i]]), &row[i]) || fabs(row[i]) > 1e9)
            return FAIL(error, OCRPREP_BAD_DATA, "\"%s\" is missing or not a number", column_names[i]);
    const char *text = reader->place[TEXT] < count ? trim(cells[reader->place[TEXT]]) : "";

    if (row[LEVEL] != ROW_WORD || (reader->item && reader->item->page->number != row[PAGE]))
        TRY(end_line(reader, error));
    if (!reader->item || reader->item->page->number != row[PAGE]) {
        TRY(label_file_add_page(reader->file, NULL, &reader->item, error));
        reader->item->page->number = row[PAGE];
    }
    if (row[LEVEL] == ROW_PAGE)
        label_set_size(reader->item, row[WIDTH], row[HEIGHT]);
    if (row[LEVEL] == ROW_LINE) {
        memcpy(reader->line_row, row, sizeof row);
        reader->line_due = true;
    }
    return row[LEVEL] == ROW_WORD ? read_word(reader, row, text, error) : OCRPREP_OK;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    table_reader reader = {.file = file};
    char usual_header[] = HEADER;
    ocrprep_status status = read_header(&reader, usual_header, error);
    for (char *cursor = file->text, *line; status == OCRPREP_OK && (line = label_next_line(file, &cursor));)
        status = recognise(line) ? read_header(&reader, line, error) : read_row(&reader, line, error);
    if (status == OCRPREP_OK)
        status = end_line(&reader, error);
    if (status == OCRPREP_OK && reader.blank_words && !reader.full_words)
        status = page_warn(reader.item->page, error, "all %zu words are blank, and were left out", reader.blank_words);
    buffer_free(&reader.words.text);
    return status;
}

/* Each region is a block of one paragraph, one line and one word. */
static void add_row(buffer *out, int level, int page, size_t block, pixel_box box)
{
    buffer_printf(out, "%d\t%d\t%zu\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t", level, page, block, level >= ROW_PARAGRAPH,
                  level >= ROW_LINE, level >= ROW_WORD, box.left, box.top, box.right - box.left, box.bottom - box.top);
    buffer_add_text(out, level == ROW_WORD ? "" : "-1\t\n");
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    (void)image;
    buffer *out = &draft->out;
    buffer_add_text(out, HEADER "\n");
    add_row(out, ROW_PAGE, page->number, 0, (pixel_box){0, 0, page->width, page->height});
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        const char *text = region->text ? draft_words(draft, region->text) : "";
        for (int level = ROW_BLOCK; level <= (*text ? ROW_WORD : ROW_LINE); level++)
            add_row(out, level, page->number, i + 1, region_box(region, page));
        if (*text) {
            buffer_add_number(out, isnan(region->text_score) ? -1 : 100.0 * region->text_score, 1);
            buffer_printf(out, "\t%s\n", text);
        }
    }
}

const label_format tesseract_tsv_format = {
    .name = "tesseract-tsv",
    .summary = "Tesseract's TSV",
    .extensions = ".tsv .txt ",
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS(TEXT) | HOLDS(TEXT_SCORE) | HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER) | HOLDS(NAME),
    .write = write_page,
};
