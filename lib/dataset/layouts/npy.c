/* For each split, one array of all its crops as a recogniser takes them, their true widths, and an index.
 *
 * The array's width is known only after the last crop, so the encoded crops wait in a scratch file until then. */
#include "codecs/npy.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "codecs/document.h"
#include "core/image.h"
#include "core/memory.h"
#include "dataset/layouts/layout.h"
#include "dataset/splits/splits.h"
#include "labels/syntax/json.h"
#include "pipeline/lines.h"

#define IMAGES_FILE "%s/images.npy"
#define WIDTHS_FILE "%s/widths.npy"

typedef struct array {
    const char *split;
    const char *folder; /* of the scratch file */
    FILE *scratch;      /* for each crop, its size and then its bytes */
    int64_t rows;
    line_slot slot;
} array;

typedef struct arrays {
    array parts[SPLIT_COUNT];
    buffer encoded;
    size_t squeezed;
} arrays;

static ocrprep_status widen(array *part, const recognize_settings *settings, const sample *item, ocrprep_error *error)
{
    ocrprep_image *image;
    TRY(image_decode(item->bytes, item->size, &image, error));
    ocrprep_view line = ocrprep_image_view(image);
    line_slot slot;
    ocrprep_status status = lines_slot(settings, &line, 1, &slot, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", *item->crop);
    else if (slot.width > part->slot.width)
        part->slot = slot;
    ocrprep_image_free(image);
    return status;
}

static ocrprep_status open_scratch(arrays *all, const index_files *pass, split_part split, ocrprep_error *error)
{
    array *part = &all->parts[split];
    part->split = split_names[split];
    part->folder = pass->folder;
    int descriptor;
    TRY(disk_scratch(pass->folder, &descriptor, error));
    if ((part->scratch = fdopen(descriptor, "w+")))
        return OCRPREP_OK;
    close(descriptor);
    return FAIL_MEMORY(error);
}

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    array *part = &((arrays *)state)->parts[item->split];
    if (!part->scratch)
        TRY(open_scratch(state, pass, item->split, error));
    TRY(widen(part, &pass->settings->recognize, item, error));
    if (fwrite(&item->size, sizeof item->size, 1, part->scratch) != 1 ||
        fwrite(item->bytes, item->size, 1, part->scratch) != 1)
        return FAIL_ERRNO(error, "cannot write a scratch file in %s", part->folder);

    buffer *out = &pass->pending;
    buffer_printf(out, "{\"row\": %lld", (long long)part->rows++);
    json_add_text_field(out, "crop", *item->crop);
    json_add_text_field(out, "text", item->text);
    buffer_add_text(out, ", ");
    sample_add_origin(out, item);
    buffer_add_text(out, "}\n");
    return index_flush(pass, error, "%s/index.jsonl", part->split);
}

static ocrprep_status read_back(const array *part, buffer *encoded, ocrprep_image **image, ocrprep_error *error)
{
    size_t size;
    buffer_truncate(encoded, 0);
    if (fread(&size, sizeof size, 1, part->scratch) != 1)
        return FAIL_ERRNO(error, "cannot read a scratch file in %s", part->folder);
    if (!buffer_extend(encoded, size))
        return FAIL_MEMORY(error);
    if (fread(encoded->data, size, 1, part->scratch) != 1)
        return FAIL_ERRNO(error, "cannot read a scratch file in %s", part->folder);
    return image_decode(encoded->data, size, image, error);
}

static ocrprep_status write_row(arrays *all, const array *part, index_files *pass, const normalize_rule *rule,
                                ocrprep_error *error)
{
    ocrprep_image *image;
    ocrprep_tensor *row;
    TRY(read_back(part, &all->encoded, &image, error));
    ocrprep_view line = ocrprep_image_view(image);
    int32_t width = line_width(line, part->slot);
    all->squeezed += (int64_t)line.width * part->slot.height / line.height > width + 1;
    ocrprep_status status = lines_to_floats(&line, 1, part->slot, rule, &row, error);
    ocrprep_image_free(image);
    TRY(status);
    buffer_add(&pass->pending, row->data, row->count * sizeof(float));
    ocrprep_tensor_free(row);
    TRY(index_flush(pass, error, IMAGES_FILE, part->split));
    buffer_add(&pass->pending, &width, sizeof width);
    return index_flush(pass, error, WIDTHS_FILE, part->split);
}

static ocrprep_status write_array(arrays *all, const array *part, index_files *pass, ocrprep_error *error)
{
    normalize_rule rule = lines_unit_rule(pass->settings->recognize.channels);
    const int64_t shape[] = {part->rows, rule.channels, part->slot.height, part->slot.width};
    TRY(npy_encode_header(OCRPREP_FLOAT32, COUNT_OF(shape), shape, &pass->pending, error));
    TRY(index_flush(pass, error, IMAGES_FILE, part->split));
    TRY(npy_encode_header(OCRPREP_INT32, 1, shape, &pass->pending, error));
    TRY(index_flush(pass, error, WIDTHS_FILE, part->split));
    if (fseek(part->scratch, 0, SEEK_SET) != 0)
        return FAIL_ERRNO(error, "cannot write a scratch file in %s", part->folder);
    for (int64_t row = 0; row < part->rows; row++)
        TRY(write_row(all, part, pass, &rule, error));
    return OCRPREP_OK;
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    arrays *all = state;
    for (split_part split = 0; split < SPLIT_COUNT; split++)
        if (all->parts[split].rows > 0)
            TRY(write_array(all, &all->parts[split], pass, error));
    if (all->squeezed == 0)
        return OCRPREP_OK;
    return text_list_printf(pass->messages, error, "--batch-max-width squeezed %zu of the samples", all->squeezed);
}

static void release(void *state)
{
    arrays *all = state;
    for (split_part split = 0; split < SPLIT_COUNT; split++)
        if (all->parts[split].scratch)
            fclose(all->parts[split].scratch);
    buffer_free(&all->encoded);
}

const layout npy_layout = {
    .name = "npy",
    .text = TEXT_OPTIONAL,
    .lists = LISTS_NAMED("/index.jsonl"),
    .name_crop = bare_crop_name,
    .write_page = samples_pack,
    .index = {sizeof(arrays), .add_sample = add_sample, .finish = finish, .release = release},
};
