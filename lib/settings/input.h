/* How files are decoded. */
#ifndef SETTINGS_INPUT_H
#define SETTINGS_INPUT_H

#include "settings/table.h"

/* The resolution of a PDF page that is not a scan. */
#define PDF_DEFAULT_DPI 200

typedef enum page_background { BACKGROUND_AUTO, BACKGROUND_WHITE, BACKGROUND_GREY, BACKGROUND_BLACK } page_background;

typedef struct input_settings {
    const char *pages;
    double dpi; /* 0 to choose for each page */
    page_background background;
    int64_t max_pixels, max_file_bytes;
    int max_pages, max_scans;
    double pdf_timeout;
} input_settings;

extern const setting_group input_group;

/* Whether a value of --pages, such as "1-3,7,10-", includes the page. NULL includes all. */
bool pages_include(const char *pages, int page);

#endif
