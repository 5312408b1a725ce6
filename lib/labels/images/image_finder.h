/* Finds the image that a labelled page belongs to. Start with {0}. */
#ifndef LABELS_IMAGES_IMAGE_FINDER_H
#define LABELS_IMAGES_IMAGE_FINDER_H

#include "labels/images/name_index.h"
#include "labels/reader.h"

#define NEARBY_FOLDERS 6

typedef struct image_finder {
    name_index offered;
    bool one_label_file; /* then labels that name no image belong to the only one offered */
    struct nearby_folder {
        char *path;
        name_index images;
    } nearby[NEARBY_FOLDERS]; /* as last listed */
} image_finder;

ocrprep_status image_finder_offer(image_finder *finder, const char *path, ocrprep_error *error);
/* Sets the page's source, or the item's `missing`. */
ocrprep_status image_finder_find(image_finder *finder, label_item *item, ocrprep_error *error);
void image_finder_free(image_finder *finder);

#endif
