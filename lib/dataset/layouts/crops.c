/* A folder of crops for each source, and nothing else but the manifest. */
#include "dataset/layouts/layout.h"

char *crops_name_crop(const page_output *output, size_t index)
{
    return text_format("crops/%s/p%d-%04zu.%s", output->name, output->page->number, index + 1,
                       crop_extension(output->settings));
}

const layout crops_layout = {"crops", .name_crop = crops_name_crop, .write_page = crop_files_add};
