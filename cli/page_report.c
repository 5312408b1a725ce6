#include "page_report.h"

#include "report.h"

void report_about(const ocrprep_page *page, const char *message)
{
    if (ocrprep_page_number(page) > 1)
        report("%s: page %d: %s", ocrprep_page_source(page), ocrprep_page_number(page), message);
    else
        report("%s: %s", ocrprep_page_source(page), message);
}

void report_page(const ocrprep_page *page)
{
    for (size_t i = 0; ocrprep_page_warning(page, i); i++)
        report_about(page, ocrprep_page_warning(page, i));
    if (ocrprep_page_error(page))
        report_about(page, ocrprep_page_error(page));
}

void report_unread_files(const ocrprep_labels *labels)
{
    for (size_t i = 0; ocrprep_labels_warning(labels, i); i++)
        report("%s", ocrprep_labels_warning(labels, i));
}
