/* Score maps that another program wrote: a .npy file or a grey image that covers the whole page, at any size. */
#ifndef ENGINE_SCORE_MAP_FILE_H
#define ENGINE_SCORE_MAP_FILE_H

#include "detect/detector.h"

/* A detector that reads the map at `path` or, if that is a folder, the one in it that is named as the page. It borrows
 * the path. */
text_detector score_map_file_detector(const char *path);

#endif
