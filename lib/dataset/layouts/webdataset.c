/* WebDataset: for each split, tar files in which a sample's image, text and origin lie side by side. */
#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "dataset/layouts/layout.h"
#include "dataset/splits/splits.h"

#define BLOCK 512

typedef struct ustar_header {
    char name[100], mode[8], user[8], group[8], size[12], time[12], checksum[8];
    char type, link[100], magic[6], version[2], unused[247];
} ustar_header;
_Static_assert(sizeof(ustar_header) == BLOCK, "a tar header is one block");

typedef struct tar_series {
    size_t samples;
    char name[INDEX_NAME_SIZE]; /* of the file that is being filled */
} tar_series;

static const char zeros[2 * BLOCK];

/* Owner and time are 0, so that the same crops always make the same file. */
static void add_member(buffer *tar, const char *crop, const char *extension, const char *bytes, size_t size)
{
    ustar_header header = {.mode = "0000644",
                           .user = "0000000",
                           .group = "0000000",
                           .time = "00000000000",
                           .type = '0',
                           .magic = "ustar",
                           .version = {'0', '0'}};
    snprintf(header.name, sizeof header.name, "%.*s%s", (int)(path_extension(crop) - crop), crop, extension);
    snprintf(header.size, sizeof header.size, "%011llo", (unsigned long long)size & 077777777777);
    memset(header.checksum, ' ', sizeof header.checksum);
    unsigned sum = 0;
    for (size_t i = 0; i < BLOCK; i++)
        sum += ((const uint8_t *)&header)[i];
    snprintf(header.checksum, sizeof header.checksum, "%06o", sum & 0777777);
    buffer_add(tar, &header, BLOCK);
    buffer_add(tar, bytes, size);
    buffer_add(tar, zeros, (BLOCK - size % BLOCK) % BLOCK);
}

static ocrprep_status end_tar(index_files *pass, const tar_series *series, ocrprep_error *error)
{
    if (series->samples == 0)
        return OCRPREP_OK;
    TRY(index_write(pass, series->name, zeros, sizeof zeros, error));
    return index_close(pass, series->name, error);
}

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    tar_series *series = (tar_series *)state + item->split;
    size_t most = (size_t)pass->settings->dataset.tar_samples;
    if (series->samples % most == 0) {
        TRY(end_tar(pass, series, error));
        snprintf(series->name, sizeof series->name, "%s/crops-%06zu.tar", split_names[item->split],
                 series->samples / most);
    }
    series->samples++;

    const char *crop = *item->crop;
    add_member(&pass->pending, crop, path_extension(crop), item->bytes, item->size);
    if (item->text)
        add_member(&pass->pending, crop, ".txt", item->text, strlen(item->text));
    buffer origin = {0};
    buffer_add_char(&origin, '{');
    sample_add_origin(&origin, item);
    buffer_add_char(&origin, '}');
    add_member(&pass->pending, crop, ".json", buffer_text(&origin), origin.size);
    pass->pending.failed |= origin.failed;
    buffer_free(&origin);
    return index_flush(pass, error, "%s", series->name);
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    for (split_part part = 0; part < SPLIT_COUNT; part++)
        TRY(end_tar(pass, (tar_series *)state + part, error));
    return OCRPREP_OK;
}

const layout webdataset_layout = {
    .name = "webdataset",
    .text = TEXT_OPTIONAL,
    .lists = LISTS_NAMED("/crops-000000.tar"),
    .name_crop = bare_crop_name,
    .write_page = samples_pack,
    .index = {sizeof(tar_series[SPLIT_COUNT]), .add_sample = add_sample, .finish = finish},
};
