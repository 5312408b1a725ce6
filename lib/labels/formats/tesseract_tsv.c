/* Tesseract's TSV: a row for each page, block, paragraph, line and word. It does not name its image. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "labels/fields/words.h"
#include "labels/format.h"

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
    ocrprep_region *line;              /* whose words come next, or NULL */
    bool has_blank_word;               /* that line has */
    double page;                       /* the number of `item` in the table */
    size_t paragraphs, blank_words, full_words;
} table_reader;

/* A spreadsheet's user may have typed "Page Num". */
static char *use_underscores(char *name)
{
    for (char *space = name; (space = strchr(space, ' '));)
        *space = '_';
    return name;
}

static bool recognise(const char *text)
{
    char header[sizeof HEADER * 4];
    text = skip_space(text);
    snprintf(header, sizeof header, "%.*s", (int)strcspn(text, "\n"), text);
    use_underscores(header);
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
        while (at < reader->cell_count && strcasecmp(use_underscores(trim(cells[at])), column_names[column]) != 0)
            at++;
        if (at == reader->cell_count)
            return FAIL(error, OCRPREP_BAD_DATA, "there is no column \"%s\"", column_names[column]);
        reader->place[column] = at;
    }
    return OCRPREP_OK;
}

static ocrprep_status read_box(const double *row, polygon *outline, ocrprep_error *error)
{
    return label_set_box(outline, row[LEFT], row[TOP], row[LEFT] + row[WIDTH], row[TOP] + row[HEIGHT], error);
}

static ocrprep_status begin_line(table_reader *reader, const double *row, ocrprep_error *error)
{
    TRY(label_add_region(reader->file, reader->item, STARTS_TOP_LEFT, &reader->line, error));
    if (reader->paragraphs)
        label_set_block(reader->file, reader->line, reader->paragraphs);
    return read_box(row, &reader->line->outline, error);
}

static ocrprep_status end_line(table_reader *reader, ocrprep_error *error)
{
    label_file *file = reader->file;
    ocrprep_region *line = reader->line;
    reader->line = NULL;
    if (!line)
        return OCRPREP_OK;
    TRY(words_give_text(&file->words, line, error));
    if (line->text || !reader->has_blank_word)
        return words_end_line(&file->words, reader->item, label_wants_words(file), error);
    /* Tesseract reports a rule or a picture as a line of one blank word. */
    region_clear(line);
    reader->item->page->regions.count--;
    reader->item->notes.count--;
    return OCRPREP_OK;
}

/* A table may have been cut down to its words, and each is then a region. */
static ocrprep_status read_word(table_reader *reader, const double *row, const char *text, ocrprep_error *error)
{
    bool is_alone = !reader->line;
    reader->has_blank_word |= !*text;
    reader->blank_words += !*text;
    reader->full_words += *text != 0;
    if (!*text)
        return OCRPREP_OK;
    if (is_alone)
        TRY(begin_line(reader, row, error));
    line_word *word;
    TRY(words_add(&reader->file->words, JOINT_UNSTATED, text, row[CONFIDENCE] < 0 ? NAN : row[CONFIDENCE] / 100, &word,
                  error));
    word->line = reader->file->line;
    TRY(read_box(row, &word->outline, error));
    return is_alone ? end_line(reader, error) : OCRPREP_OK;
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

    /* Tables that were joined start again at page 1. */
    bool is_new_page =
        !reader->item || reader->page != row[PAGE] || (row[LEVEL] == ROW_PAGE && reader->item->page->width);
    if (row[LEVEL] != ROW_WORD || is_new_page)
        TRY(end_line(reader, error));
    if (is_new_page) {
        TRY(label_file_add_page(reader->file, NULL, &reader->item, error));
        label_file_number_page(reader->file, reader->page = row[PAGE]);
    }
    if (row[LEVEL] == ROW_PAGE)
        label_set_size(reader->item, row[WIDTH], row[HEIGHT]);
    reader->paragraphs += row[LEVEL] == ROW_PARAGRAPH;
    reader->has_blank_word &= row[LEVEL] != ROW_LINE;
    if (row[LEVEL] == ROW_LINE)
        return begin_line(reader, row, error);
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
    for (size_t i = 0; status == OCRPREP_OK && i < file->pages.count; i++)
        label_drop_lone_blocks(file->pages.items[i]);
    return status;
}

/* A row's page, block, paragraph, line and word. Those below its level are 0. */
typedef size_t row_place[ROW_WORD];

/* Counts the row in `place`. A word's row is left open for its confidence and text. */
static void add_row(buffer *out, int level, row_place place, pixel_box box)
{
    place[level - 1]++;
    memset(place + level, 0, (ROW_WORD - level) * sizeof *place);
    buffer_printf(out, "%d\t%zu\t%zu\t%zu\t%zu\t%zu\t%d\t%d\t%d\t%d\t", level, place[0], place[1], place[2], place[3],
                  place[4], box.left, box.top, box.right - box.left, box.bottom - box.top);
    buffer_add_text(out, level == ROW_WORD ? "" : "-1\t\n");
}

/* A confidence is the only sign that a machine read the text. */
static void add_word(label_draft *draft, row_place place, pixel_box box, const char *text, float score, bool is_guess)
{
    text = draft_words(draft, text);
    if (!*text)
        return;
    add_row(&draft->out, ROW_WORD, place, box);
    buffer_add_number(&draft->out, isnan(score) ? is_guess ? 0 : -1 : 100.0 * score, 1);
    buffer_printf(&draft->out, "\t%s\n", text);
}

static void add_line(label_draft *draft, row_place place, const ocrprep_region *region, const ocrprep_page *page)
{
    bool is_guess = origin_is_guess(region_origin(region));
    add_row(&draft->out, ROW_LINE, place, region_box(region, page));
    size_t count = region_has_words(region) ? region->words.count : 0;
    if (region->text && !count)
        add_word(draft, place, region_box(region, page), region->text, region->text_score, is_guess);
    for (size_t i = 0; i < count; i++) {
        const region_word *word = &region->words.items[i];
        add_word(draft, place, word_box(word, page), word->text, word->text_score, is_guess);
    }
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    (void)image;
    row_place place = {page->number - 1};
    buffer_add_text(&draft->out, HEADER "\n");
    add_row(&draft->out, ROW_PAGE, place, (pixel_box){0, 0, page->width, page->height});
    for (size_t first = 0, end; first < page->regions.count; first = end) {
        end = block_end(page, first);
        add_row(&draft->out, ROW_BLOCK, place, block_box(page, first, end));
        add_row(&draft->out, ROW_PARAGRAPH, place, block_box(page, first, end));
        for (size_t i = first; i < end; i++)
            add_line(draft, place, &page->regions.items[i], page);
    }
}

const label_format tesseract_tsv_format = {
    .name = "tesseract-tsv",
    .summary = "Tesseract's TSV",
    .extensions = ".tsv .txt ",
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .groups_blocks = true,
    .holds = HOLDS(TEXT) | HOLDS(TEXT_SCORE) | HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER) | HOLDS(NAME) | HOLDS(ORIGIN) |
             HOLDS_STRUCTURE,
    .write = write_page,
};
