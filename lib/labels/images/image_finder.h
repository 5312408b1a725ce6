/* Finds the image that a labelled page belongs to. Start with {0}, and call image_finder_start(). */
#ifndef LABELS_IMAGES_IMAGE_FINDER_H
#define LABELS_IMAGES_IMAGE_FINDER_H

#include "labels/images/manifest_sources.h"
#include "labels/images/name_index.h"
#include "labels/reader.h"

#define NEARBY_FOLDERS 6

typedef struct image_finder {
    const ocrprep_settings *settings;
    text_list *warnings;
    char *labels;        /* the file or folder that the user named */
    bool one_label_file; /* then labels that name no image belong to the only one offered */
    name_index offered;
    name_roots roots; /* of those */
    manifest_sources recorded;
    struct {
        char *path;
        uint64_t content;
    } last_hashed;
    /* The images that all the labels name, which are listed once a loose match has to be checked. */
    name_index wanted;
    enum { WANTED_UNLISTED, WANTED_LISTED, WANTED_UNLISTABLE } wanted_state;
    bool has_warned;
    struct nearby_folder {
        char *path;
        name_index images;
    } nearby[NEARBY_FOLDERS]; /* as last listed */
} image_finder;

/* `settings` and `warnings` must outlive the finder. */
ocrprep_status image_finder_start(image_finder *finder, const char *labels, const ocrprep_settings *settings,
                                  text_list *warnings, ocrprep_error *error);
/* `is_named` for a file or folder that the user named, which must come before the files in it. */
ocrprep_status image_finder_offer(image_finder *finder, const char *path, bool is_named, ocrprep_error *error);
/* Sets the item's `wanted`, and the page's source or the item's `missing`. */
ocrprep_status image_finder_find(image_finder *finder, label_item *item, ocrprep_error *error);
void image_finder_free(image_finder *finder);

/* The finder of a reader. */
image_finder *label_reader_finder(label_reader *reader);

#endif
