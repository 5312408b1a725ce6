/* Folders of format 1. Their journals know a file by its path as typed, and their own files by size alone. */
#ifndef DATASET_FOLDER_FORMAT_1_H
#define DATASET_FOLDER_FORMAT_1_H

#include "dataset/folder/output.h"

/* Brings the folder to the current format, and makes its record of lists anew if that has been lost. No crop or list is
 * changed. The caller holds the lock. It can be stopped at any point, and done again. */
ocrprep_status output_upgrade(output_folder *folder, ocrprep_error *error);

/* `index` is a region's, or PAGE_IMAGE. */
#define PAGE_IMAGE SIZE_MAX
typedef ocrprep_status stored_image_visitor(void *context, size_t index, const ocrprep_image *image,
                                            ocrprep_error *error);
/* Decodes the samples of a page, or its image in a layout of whole pages. Those that cannot be read are left out. */
ocrprep_status stored_images_visit(const char *folder, ocrprep_page *page, const json_t *notes,
                                   stored_image_visitor *visit, void *context, ocrprep_error *error);

#endif
