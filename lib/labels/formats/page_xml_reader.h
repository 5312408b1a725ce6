/* Reads PAGE XML of any year, with what Transkribus adds to it. */
#ifndef LABELS_FORMATS_PAGE_XML_READER_H
#define LABELS_FORMATS_PAGE_XML_READER_H

#include "labels/label_file.h"

bool page_xml_recognise(const char *text);
ocrprep_status page_xml_read(label_file *file, ocrprep_error *error);

#endif
