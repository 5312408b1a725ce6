/* qpdf, which reads and writes PDF's syntax for us. It is opened on first use. */
#ifndef SEARCHABLE_QPDF_H
#define SEARCHABLE_QPDF_H

#include <qpdf/qpdf-c.h>

#include "core/buffer.h"
#include "core/library.h"

/* clang-format off */
#define LIBQPDF_FUNCTIONS(X) \
    X(qpdf_add_page) X(qpdf_cleanup) X(qpdf_empty_pdf) X(qpdf_get_error) X(qpdf_get_error_message_detail) \
    X(qpdf_get_num_pages) X(qpdf_get_page_n) X(qpdf_get_pdf_version) X(qpdf_has_error) X(qpdf_init) X(qpdf_init_write) \
    X(qpdf_is_encrypted) X(qpdf_make_indirect_object) X(qpdf_oh_append_item) X(qpdf_oh_get_array_item) \
    X(qpdf_oh_get_array_n_items) X(qpdf_oh_get_dict) X(qpdf_oh_get_key) X(qpdf_oh_get_numeric_value) \
    X(qpdf_oh_is_array) X(qpdf_oh_is_dictionary) X(qpdf_oh_is_number) X(qpdf_oh_is_stream) X(qpdf_oh_new_array) \
    X(qpdf_oh_new_dictionary) X(qpdf_oh_new_null) X(qpdf_oh_new_stream) X(qpdf_oh_parse) \
    X(qpdf_oh_replace_key) X(qpdf_oh_replace_stream_data) X(qpdf_oh_begin_dict_key_iter) X(qpdf_oh_dict_more_keys) \
    X(qpdf_oh_dict_next_key) X(qpdf_push_inherited_attributes_to_page) X(qpdf_read) X(qpdf_set_decode_level) \
    X(qpdf_set_deterministic_ID) X(qpdf_set_minimum_pdf_version) X(qpdf_set_suppress_warnings) X(qpdf_silence_errors) \
    X(qpdf_write)
/* clang-format on */

/* Valid once qpdf_load() has succeeded. */
extern struct libqpdf_functions {
    LIBQPDF_FUNCTIONS(LIBRARY_POINTER)
} libqpdf;

ocrprep_status qpdf_load(ocrprep_error *error);

/* Opens the file behind a descriptor, which it does not keep; or makes an empty document for -1. The caller closes
 * *pdf, also after a failure. */
ocrprep_status pdf_open(int descriptor, qpdf_data *pdf, ocrprep_error *error);
void pdf_close(qpdf_data *pdf);
/* Writes the document to an empty file, as at least that version of PDF. */
ocrprep_status pdf_save(qpdf_data pdf, const char *version, int descriptor, ocrprep_error *error);
/* qpdf keeps the last error of any call, so a run of calls needs one check. This takes it. */
ocrprep_status pdf_status(qpdf_data pdf, ocrprep_error *error);

/* A new stream of bytes that are already encoded as its dictionary says. That is given in PDF's own syntax. */
qpdf_oh pdf_new_stream(qpdf_data pdf, const char *dictionary, const buffer *bytes);
/* The dictionary under a key, which is made if there is none. */
qpdf_oh pdf_dictionary_at(qpdf_data pdf, qpdf_oh parent, const char *key);

#endif
