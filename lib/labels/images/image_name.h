#ifndef LABELS_IMAGES_IMAGE_NAME_H
#define LABELS_IMAGES_IMAGE_NAME_H

#include "labels/format.h"

/* How labels that lie in `folder` (NULL if they are printed) name the image at `path`. A new string, or NULL if memory
 * ran out. */
char *image_name_for(const char *path, const char *folder, image_naming naming, image_paths style);

#endif
