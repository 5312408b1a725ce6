#ifndef CLI_PAGE_REPORT_H
#define CLI_PAGE_REPORT_H

#include <ocrprep/labels.h>

/* Reports a message about a page, after its source and, past the first, its number. */
void report_about(const ocrprep_page *page, const char *message);
/* Reports the page's warnings and its error. */
void report_page(const ocrprep_page *page);
void report_unread_files(const ocrprep_labels *labels);

#endif
