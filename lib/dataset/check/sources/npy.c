/* Our npy layout: index.jsonl has the text of each row of images.npy, and widths.npy its true width. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "codecs/npy.h"
#include "core/file.h"
#include "core/image.h"
#include "core/memory.h"
#include "dataset/check/source.h"
#include "labels/label_file.h"
#include "labels/syntax/json.h"

#define LONGEST_SIDE (1 << 20)

enum { ROWS, CHANNELS, HEIGHT, WIDTH, RANK };

typedef struct row_reader {
    FILE *images; /* read a row at a time, since it may be larger than memory */
    int64_t shape[RANK], next_row;
    ocrprep_tensor *widths;
    buffer row, picture;
} row_reader;

/* We wrote the file, so its header must be the one that we would write for its shape. */
static ocrprep_status read_header(row_reader *reader, ocrprep_error *error)
{
    char start[256] = {0};
    int64_t *shape = reader->shape;
    size_t size = fread(start, 1, sizeof start - 1, reader->images);
    const char *text = memmem(start, size, "'shape': (", strlen("'shape': ("));
    for (int i = 0; text && i < RANK; i++)
        shape[i] = strtoll(text + strcspn(text, "0123456789"), (char **)&text, 10);
    bool fits = (shape[CHANNELS] == 1 || shape[CHANNELS] == 3) && shape[HEIGHT] > 0 && shape[HEIGHT] <= LONGEST_SIDE &&
                shape[WIDTH] > 0 && shape[WIDTH] <= LONGEST_SIDE && shape[HEIGHT] * shape[WIDTH] <= 256L * LONGEST_SIDE;
    buffer *wanted = &reader->row;
    if (fits)
        TRY(npy_encode_header(OCRPREP_FLOAT32, RANK, shape, wanted, error));
    if (!fits || wanted->size > size || memcmp(start, wanted->data, wanted->size) != 0)
        return FAIL(error, OCRPREP_BAD_DATA, "images.npy is not an array of crops as ocrprep writes it");
    if (reader->widths->type != OCRPREP_INT32 || reader->widths->count != (size_t)shape[ROWS])
        return FAIL(error, OCRPREP_BAD_DATA, "widths.npy does not have a width for each row of images.npy");
    return fseek(reader->images, wanted->size, SEEK_SET) == 0 ? OCRPREP_OK : FAIL_ERRNO(error, "images.npy");
}

/* The next row without its padding, as a PNM file. Its planes run from -1 to 1, and are taken to be B, G, R. */
static ocrprep_status read_picture(row_reader *reader, ocrprep_error *error)
{
    int channels = reader->shape[CHANNELS], height = reader->shape[HEIGHT], stride = reader->shape[WIDTH];
    size_t count = (size_t)channels * height * stride;
    buffer_truncate(&reader->row, 0);
    buffer_truncate(&reader->picture, 0);
    float *values = buffer_extend(&reader->row, count * sizeof(float));
    if (!values)
        return FAIL_MEMORY(error);
    if (reader->next_row >= reader->shape[ROWS] || fread(values, sizeof(float), count, reader->images) != count)
        return FAIL(error, OCRPREP_BAD_DATA, "images.npy ends before row %lld", (long long)reader->next_row);
    int width = ((const int32_t *)reader->widths->data)[reader->next_row++];
    width = CLAMP(width, 0, stride);
    buffer_printf(&reader->picture, "P%d %d %d 255\n", channels == 1 ? 5 : 6, width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int plane = channels - 1; plane >= 0; plane--) {
                float value = values[((size_t)plane * height + y) * stride + x];
                buffer_add_char(&reader->picture, (char)lroundf(127.5F * (1 + fminf(fmaxf(value, -1), 1))));
            }
    return buffer_status(&reader->picture, error);
}

static ocrprep_status read_line(const source_file *file, void *context, const text_file *lines, ocrprep_error *error)
{
    row_reader *reader = context;
    json_t *object;
    ocrprep_error fault;
    const char *line = lines->text.data;
    if (!*skip_space(line))
        return OCRPREP_OK;
    TRY(read_picture(reader, error));
    if (json_parse(line, strlen(line), &object, NULL, &fault) != OCRPREP_OK)
        return source_add_bad_line(file, lines->line, fault.message, error);
    const char *name = json_text_at(object, "crop");
    sample_entry entry = {name ? name : file->name, file->split, json_text_at(object, "text"),
                          .bytes = reader->picture.data, .size = reader->picture.size};
    ocrprep_status status = check_add_sample(file->check, &entry, error);
    json_decref(object);
    return status;
}

static ocrprep_status read_rows(const source_file *file, const char *images, const char *widths, row_reader *reader,
                                ocrprep_error *error)
{
    if (access(images, F_OK) != 0 && access(widths, F_OK) != 0)
        return OCRPREP_OK; /* some other index, such as that of --tensors */
    reader->images = fopen(images, "re");
    if (!reader->images)
        return FAIL_ERRNO(error, "images.npy");
    ocrprep_status status = ocrprep_tensor_load(widths, &reader->widths, error);
    if (status != OCRPREP_OK) {
        error_prefix(error, "widths.npy");
        return status;
    }
    TRY(read_header(reader, error));
    TRY(source_read_lines(file, read_line, reader, error));
    return reader->next_row < reader->shape[ROWS]
               ? FAIL(error, OCRPREP_BAD_DATA, "it has fewer lines than there are rows")
               : OCRPREP_OK;
}

static ocrprep_status read_index(const source_file *file, ocrprep_error *error)
{
    row_reader reader = {0};
    char *images = path_join(file->folder, "images.npy"), *widths = path_join(file->folder, "widths.npy");
    ocrprep_status status = images && widths ? read_rows(file, images, widths, &reader, error) : FAIL_MEMORY(error);
    if (reader.images)
        fclose(reader.images);
    ocrprep_tensor_free(reader.widths);
    buffer_free(&reader.row);
    buffer_free(&reader.picture);
    free(images);
    free(widths);
    return status;
}

const sample_source npy_source = {"npy", "index.jsonl", read_index};
