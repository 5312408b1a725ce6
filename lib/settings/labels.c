#include "settings/labels.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(labels_settings, field)

static const setting rows[] = {
    {{"from", "FORMAT", NULL, "the format of the labels, where it is not recognised"},
     SETTING_TEXT,
     AT(from),
     .incidental = true},
    {{"corners", "RULE", "auto",
      "which corner of a labelled shape is its text's top left: the first point, or the one that leaves the shape "
      "most nearly upright; auto trusts the first point in the formats that define it",
      (const char *const[]){"auto", "first", "geometry", NULL}},
     SETTING_CHOICE,
     AT(corners)},
    {{"label-frame", "FRAME", "displayed", "whether labels were drawn after the image's EXIF orientation or before it",
      (const char *const[]){"displayed", "stored", NULL}},
     SETTING_CHOICE,
     AT(frame)},
    {{"size-mismatch", "ACTION", "fail",
      "when labels state another size than their image has: fail the page, scale them to fit, or keep them as they are",
      (const char *const[]){"fail", "scale", "keep", NULL}},
     SETTING_CHOICE,
     AT(size_mismatch)},
    {{"region-type", "TYPE", NULL,
      "skip labelled regions of any other type or class; can be repeated, and a region with none counts as \"text\""},
     SETTING_LIST,
     AT(region_types)},
    {{"icdar-fields", "FIELDS", "auto",
      "what follows the corners in ICDAR files; auto writes text, and refuses a file that could hold either",
      (const char *const[]){"auto", "text", "score", "score-text", NULL}},
     SETTING_CHOICE,
     AT(icdar_fields),
     .incidental = true},
    {{"labelme-text", "KEY", "auto",
      "where LabelMe shapes hold their text; auto reads the description in a file that has any, and writes the label",
      (const char *const[]){"auto", "label", "description", NULL}},
     SETTING_CHOICE,
     AT(labelme_text),
     .incidental = true},
    {{"image-paths", "STYLE", "auto",
      "how written labels name their images; auto gives the path from the labels' folder, or as it came when printing",
      (const char *const[]){"auto", "name", "absolute", NULL}},
     SETTING_CHOICE,
     AT(image_paths),
     .incidental = true},
    {{"image-url", "PREFIX", "/data/local-files/?d=", "what comes before an image's path in Label Studio tasks"},
     SETTING_TEXT,
     AT(image_url),
     .incidental = true},
    {{"polygons", NULL, NULL, "in tsv, print a region's outline in place of its four corners"},
     SETTING_SWITCH,
     AT(polygons),
     .incidental = true},
    {{"text-from", "SOURCE", NULL,
      "take transcriptions from \"pdf\" (each page's text layer), from a file or folder of word boxes in any label "
      "format, or from lines of crop name, tab, text"},
     SETTING_TEXT,
     AT(text_from)},
};

const setting_group labels_group = {"labels", NULL, rows, COUNT_OF(rows)};
