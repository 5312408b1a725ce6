#include "searchable/qpdf.h"

#include <stdio.h>

struct libqpdf_functions libqpdf;
static lazy_library library = {"writing PDF", "libqpdf.so." QPDF_ABI, "libqpdf" QPDF_ABI,
                               LIBRARY_TABLE(libqpdf, LIBQPDF_FUNCTIONS)};

ocrprep_status qpdf_load(ocrprep_error *error)
{
    return library_load(&library, error);
}

ocrprep_status pdf_status(qpdf_data pdf, ocrprep_error *error)
{
    if (!libqpdf.qpdf_has_error(pdf))
        return OCRPREP_OK;
    qpdf_error cause = libqpdf.qpdf_get_error(pdf);
    return FAIL(error, OCRPREP_BAD_DATA, "qpdf says: %s", libqpdf.qpdf_get_error_message_detail(pdf, cause));
}

/* qpdf takes only names of files. */
typedef struct descriptor_name {
    char text[32];
} descriptor_name;

static descriptor_name name_of(int descriptor)
{
    descriptor_name name;
    snprintf(name.text, sizeof name.text, "/dev/fd/%d", descriptor);
    return name;
}

ocrprep_status pdf_open(int descriptor, qpdf_data *pdf, ocrprep_error *error)
{
    *pdf = libqpdf.qpdf_init();
    libqpdf.qpdf_silence_errors(*pdf);
    libqpdf.qpdf_set_suppress_warnings(*pdf, QPDF_TRUE);
    if (descriptor < 0)
        libqpdf.qpdf_empty_pdf(*pdf);
    else
        libqpdf.qpdf_read(*pdf, name_of(descriptor).text, NULL);
    TRY(pdf_status(*pdf, error));
    libqpdf.qpdf_push_inherited_attributes_to_page(*pdf);
    return pdf_status(*pdf, error);
}

void pdf_close(qpdf_data *pdf)
{
    if (!*pdf)
        return;
    pdf_status(*pdf, NULL); /* qpdf would print an error that nobody took */
    libqpdf.qpdf_cleanup(pdf);
}

ocrprep_status pdf_save(qpdf_data pdf, const char *version, int descriptor, ocrprep_error *error)
{
    libqpdf.qpdf_init_write(pdf, name_of(descriptor).text);
    TRY(pdf_status(pdf, error));
    libqpdf.qpdf_set_decode_level(pdf, qpdf_dl_none);
    libqpdf.qpdf_set_minimum_pdf_version(pdf, version);
    libqpdf.qpdf_set_deterministic_ID(pdf, !libqpdf.qpdf_is_encrypted(pdf));
    libqpdf.qpdf_write(pdf);
    return pdf_status(pdf, error);
}

qpdf_oh pdf_new_stream(qpdf_data pdf, const char *dictionary, const buffer *bytes)
{
    qpdf_oh stream = libqpdf.qpdf_oh_new_stream(pdf), none = libqpdf.qpdf_oh_new_null(pdf);
    libqpdf.qpdf_oh_replace_stream_data(pdf, stream, (const uint8_t *)buffer_text(bytes), bytes->size, none, none);
    qpdf_oh given = libqpdf.qpdf_oh_parse(pdf, dictionary), own = libqpdf.qpdf_oh_get_dict(pdf, stream);
    for (libqpdf.qpdf_oh_begin_dict_key_iter(pdf, given); libqpdf.qpdf_oh_dict_more_keys(pdf);) {
        const char *key = libqpdf.qpdf_oh_dict_next_key(pdf);
        libqpdf.qpdf_oh_replace_key(pdf, own, key, libqpdf.qpdf_oh_get_key(pdf, given, key));
    }
    return stream;
}

qpdf_oh pdf_dictionary_at(qpdf_data pdf, qpdf_oh parent, const char *key)
{
    if (!libqpdf.qpdf_oh_is_dictionary(pdf, libqpdf.qpdf_oh_get_key(pdf, parent, key)))
        libqpdf.qpdf_oh_replace_key(pdf, parent, key, libqpdf.qpdf_oh_new_dictionary(pdf));
    return libqpdf.qpdf_oh_get_key(pdf, parent, key);
}
