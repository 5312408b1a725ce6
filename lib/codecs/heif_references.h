/* Since iOS 18, an iPhone's photo has a second, brighter form for HDR screens, and its metadata, depth map and masks
 * each refer to both forms. libheif before 1.18, as in Debian 12 and Ubuntu 24.04, refuses such a file outright. */
#ifndef CODECS_HEIF_REFERENCES_H
#define CODECS_HEIF_REFERENCES_H

#include "codecs/boxes.h"

/* If the file is of that kind, fills `copy` with one in which each of those refers to the first form alone, and the
 * metadata to nothing. Every other byte stays in its place. Otherwise `copy` stays empty. */
ocrprep_status heif_simplify_references(file_box file, buffer *copy, ocrprep_error *error);

#endif
