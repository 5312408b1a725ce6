/* From a page's crops to the bytes of their files. */
#ifndef DATASET_PAGE_CROP_FILES_H
#define DATASET_PAGE_CROP_FILES_H

#include "dataset/page/page_output.h"
#include "engine/engine.h"

/* "png" or "jpg". */
const char *crop_extension(const ocrprep_settings *settings);
/* Appends the image in the crops' file format. */
ocrprep_status crop_encode(const output_settings *settings, ocrprep_view image, buffer *out, ocrprep_error *error);

/* Whether the last pass will look for identical crops, by this hash. */
bool settings_compare_pixels(const dataset_settings *settings);
uint64_t pixels_hash(ocrprep_view image);

/* Cuts the crops and keeps only their encoded form, for a page whose `pixels` nothing else will ask for. Together,
 * those can take as much memory as the page. */
ocrprep_status crop_files_cut(const ocrprep_engine *engine, page_output *output, stopwatch *watch,
                              ocrprep_error *error);
/* Adds a file for each region and copy that was cut and has a `crop`, under that name. */
ocrprep_status crop_files_add(page_output *output, ocrprep_error *error);

#endif
