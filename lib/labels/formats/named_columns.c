#include "labels/formats/named_columns.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "labels/fields/origin.h"
#include "labels/syntax/icdar_table.h"

enum { MOST_COLUMNS = 64, LONGEST_HEADER = 2000 };

/* X and Y each stand for four corners in turn, of which a level box has the first two. */
enum { X, Y = X + 4, WIDTH = Y + 4, HEIGHT, TEXT, LABEL, TYPE, SCORE, IGNORE, IMAGE, PAGE, ANGLE, FIELDS };

/* The names of each field, in lower case and with only their letters and digits. */
static const char *const field_names[FIELDS] = {
    [X] = " x x1 xmin minx left tlx ",
    [X + 1] = " x2 xmax maxx right trx ",
    [X + 2] = " x3 brx ",
    [X + 3] = " x4 blx ",
    [Y] = " y y1 ymin miny top tly ",
    [Y + 1] = " y2 ymax maxy bottom try ",
    [Y + 2] = " y3 bry ",
    [Y + 3] = " y4 bly ",
    [WIDTH] = " w width ",
    [HEIGHT] = " h height ",
    [TEXT] = " text transcription transcript word content ",
    [LABEL] = " label ",
    [TYPE] = " class category type ",
    [SCORE] = " score conf confidence ",
    [IGNORE] = " ignore difficult illegible ",
    [IMAGE] = " image img file filename imagename imagepath path ",
    [PAGE] = " page ",
    [ANGLE] = " angle rotation theta ",
};

typedef struct header {
    char row[LONGEST_HEADER], separator;
    char *cells[MOST_COLUMNS];
    size_t count;
    int place[FIELDS];   /* of each field among the columns, or -1 */
    const char *unknown; /* the name of the first column that is no field, or NULL */
} header;

/* With a column x0, the corners are counted from 0. */
static int field_named(const char *cell, bool from_zero)
{
    char name[24] = " ";
    size_t length = 1;
    for (; *cell && length < sizeof name - 2; cell++)
        if (isalnum((unsigned char)*cell) || (*cell & 0x80))
            name[length++] = (char)(tolower((unsigned char)*cell) + (from_zero && isdigit((unsigned char)*cell)));
    name[length] = ' ';
    for (int field = 0; field < FIELDS; field++)
        if (strstr(field_names[field], name))
            return field;
    return -1;
}

static bool has(const header *names, int field)
{
    return names->place[field] >= 0;
}

/* Returns the number of coordinates. */
static size_t read_header(const char *text, header *names)
{
    text = icdar_first_line(text);
    snprintf(names->row, sizeof names->row, "%.*s", (int)strcspn(text, "\n"), text);
    bool from_zero = strcasestr(names->row, "x0") || strcasestr(names->row, "x_0");
    names->separator = names->row[strcspn(names->row, ",;\t")];
    names->count = names->separator && !strchr("[{<", *text)
                       ? split_cells(names->row, names->separator, names->cells, MOST_COLUMNS)
                       : 0;
    names->unknown = NULL;
    memset(names->place, -1, sizeof names->place);
    for (size_t i = 0; i < names->count; i++) {
        int field = field_named(names->cells[i], from_zero);
        if (field >= 0 && has(names, field))
            return 0;
        if (field >= 0)
            names->place[field] = (int)i;
        else if (*names->cells[i] && !names->unknown)
            names->unknown = names->cells[i];
    }
    while (names->count && !*names->cells[names->count - 1])
        names->count--;
    if (!has(names, TEXT) || !has(names, TYPE))
        names->place[has(names, TEXT) ? TYPE : TEXT] = names->place[LABEL];
    size_t corners = 0;
    while (corners < 4 && has(names, X + corners) && has(names, Y + corners))
        corners++;
    return corners == 4                                                                ? QUAD_NUMBERS
           : corners == 2 || (corners == 1 && has(names, WIDTH) && has(names, HEIGHT)) ? BOX_NUMBERS
                                                                                       : 0;
}

size_t named_columns_count(const char *text)
{
    header names;
    return read_header(text, &names);
}

typedef struct table_row {
    const header *names;
    char *cells[MOST_COLUMNS];
    size_t count;
} table_row;

static const char *cell_of(const table_row *row, int field)
{
    int place = row->names->place[field];
    return place >= 0 && (size_t)place < row->count ? row->cells[place] : "";
}

/* Only a coordinate may not be left out. */
static ocrprep_status read_number(const table_row *row, int field, double *number, ocrprep_error *error)
{
    const char *cell = cell_of(row, field);
    if ((field > HEIGHT && !*cell) || (text_to_real(cell, number) && fabs(*number) <= LARGEST_NUMBER))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_DATA, "\"%.20s\" in the column \"%.20s\" is not a number", cell,
                row->names->cells[row->names->place[field]]);
}

/* Beside two corners, a width and a height are the image's. */
static ocrprep_status read_shape(const table_row *row, polygon *outline, ocrprep_error *error)
{
    const header *names = row->names;
    bool has_size = !has(names, X + 1) || !has(names, Y + 1);
    double x[4] = {0}, y[4] = {0}, angle = 0;
    int corners = has(names, X + 2) && has(names, Y + 2) ? 4 : 2;
    for (int i = 0; i < corners; i++) {
        TRY(read_number(row, has_size && i ? WIDTH : X + i, &x[i], error));
        TRY(read_number(row, has_size && i ? HEIGHT : Y + i, &y[i], error));
        if (corners == 4)
            TRY(polygon_add(outline, (ocrprep_point){x[i], y[i]}, error));
    }
    if (corners == 4)
        return OCRPREP_OK;
    TRY(read_number(row, ANGLE, &angle, error));
    if (angle != 0)
        return FAIL(error, OCRPREP_BAD_DATA,
                    "a box has an angle, which programs measure in many ways; give its four corners");
    return label_set_box(outline, x[0], y[0], x[1] + has_size * x[0], y[1] + has_size * y[0], error);
}

static ocrprep_status find_page(label_file *file, const table_row *row, label_item **item, ocrprep_error *error)
{
    const char *image = cell_of(row, IMAGE);
    double number = 1;
    TRY(read_number(row, PAGE, &number, error));
    if (number < 1)
        return FAIL(error, OCRPREP_BAD_DATA, "pages must be counted from 1");
    if (*item && (*item)->page->number == (int)number && (!*image || strcmp((*item)->name, image) == 0))
        return OCRPREP_OK;
    TRY(label_file_add_page(file, image, item, error));
    (*item)->page->number = (int)number;
    if (row->names->unknown && file->pages.count == 1)
        return page_warn((*item)->page, error, "the column \"%.40s\" of %s was not read", row->names->unknown,
                         file->path);
    return OCRPREP_OK;
}

static ocrprep_status read_row(label_file *file, const header *names, char *line, label_item **item,
                               ocrprep_error *error)
{
    /* A text in the last column may have separators in it, as in ICDAR's own files. */
    bool ends_in_text = names->place[TEXT] + 1 == (int)names->count;
    table_row row = {names};
    row.count = split_cells(line, names->separator, row.cells, MIN(names->count + !ends_in_text, MOST_COLUMNS));
    if (row.count > names->count && row.cells[names->count][strspn(row.cells[names->count], ",;")])
        return FAIL(error, OCRPREP_BAD_DATA, "there are more than %zu columns", names->count);
    ocrprep_region *region;
    double score = NAN;
    TRY(find_page(file, &row, item, error));
    TRY(label_add_region(file, *item, STARTS_TOP_LEFT, &region, error));
    TRY(read_shape(&row, &region->outline, error));
    TRY(read_number(&row, SCORE, &score, error));
    region->score = score;
    if (*cell_of(&row, IGNORE) && !text_to_switch(cell_of(&row, IGNORE), &region->ignore))
        return FAIL(error, OCRPREP_BAD_DATA, "\"%.20s\" is not true or false", cell_of(&row, IGNORE));
    TRY(label_set_type(region, cell_of(&row, TYPE), error));
    TRY(label_set_marked_text(region, cell_of(&row, TEXT), error));
    return isnan(score) ? OCRPREP_OK : label_set_guessed(region, error);
}

ocrprep_status named_columns_read(label_file *file, ocrprep_error *error)
{
    header names;
    label_item *item = NULL;
    read_header(file->text, &names);
    for (char *cursor = file->text, *line; (line = label_next_line(file, &cursor));)
        if (*icdar_first_line(line) && !named_columns_count(line))
            TRY(read_row(file, &names, line, &item, error));
    return item || has(&names, IMAGE) ? OCRPREP_OK : label_file_add_page(file, NULL, &item, error);
}
