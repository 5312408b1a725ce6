#include "settings/search.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(search_settings, field)

static const char *const levels[] = {"line", "word", NULL};
static const char *const directions[] = {"auto", "ltr", "rtl", NULL};
static const char *const orders[] = {"columns", "rows", "paddleocr", "rapidocr", "none", NULL};

static const setting rows[] = {
    {{"level", "LEVEL", "line", "whether a region is a line or a word", levels}, SETTING_CHOICE, AT(level)},
    {{"order", "ORDER", "columns", "the reading order: each column to its end, rows across the page, or a peer's",
      orders},
     SETTING_CHOICE,
     AT(order)},
    {{"direction", "WAY", "auto", "of columns, and of the words in a row; auto goes by the page's script", directions},
     SETTING_CHOICE,
     AT(direction)},
    {{"upright", NULL, "true", "turn text that reads upside down; --upright=false switches that off"},
     SETTING_SWITCH,
     AT(upright)},
    {{"size", "PIXELS", "960", "the page's long side at the first scale; further scales suit the text that is found"},
     SETTING_INTEGER,
     AT(size),
     32,
     16384},
    {{"scale", "FACTOR", NULL, "run the detector once only, at this scale"}, SETTING_REAL, AT(scale), 0.001, 8},
    {{"ink", NULL, "true",
      "fit the built-in detector's boxes to the ink, and part lines at gutters; --ink=false leaves them as the network "
      "has them"},
     SETTING_SWITCH,
     AT(ink)},
    {{"verify", NULL, "true",
      "let a second network correct the scores of doubtful boxes; --verify=false switches that off"},
     SETTING_SWITCH,
     AT(verify)},
    {{"skip-pass", "NAME,...", NULL, "leave out these passes over the boxes; --trace shows what each one does"},
     SETTING_LIST,
     AT(skip_pass)},
    {{"trace", "DIR", NULL, "write each page's score maps, and its boxes after each pass, to a new folder in DIR"},
     SETTING_TEXT,
     AT(trace),
     .incidental = true},
    {{"keep-rejected", NULL, NULL, "list the boxes that were dropped, as skipped, with the pass that dropped each"},
     SETTING_SWITCH,
     AT(keep_rejected)},
    {{"pipeline", "NAME|FILE", NULL, "take the pre-handle and settings from a ready pipeline or a file"},
     SETTING_TEXT,
     AT(pipeline)},
    {{"weights", "FILE", NULL, "run the built-in networks with other weights"},
     SETTING_TEXT,
     AT(weights),
     .in_engine = true},
    {{"score-map", "PATH", NULL,
      "use text probabilities made elsewhere (.npy or a grey image), or a folder of them named as the pages"},
     SETTING_TEXT,
     AT(score_map)},
};

const setting_group search_group = {"search", "detect", rows, COUNT_OF(rows)};
