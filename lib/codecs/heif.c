/* HEIC and AVIF, through libheif. It turns, mirrors and crops a picture as the file asks, and joins its tiles. The
 * formats' rules forbid obeying an EXIF orientation as well: phones write one that only repeats the turn. */
#include "codecs/heif_references.h"
#include "codecs/transparency.h"
#include "core/library.h"

#include <libheif/heif.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define LIBHEIF_FUNCTIONS(X) \
    X(heif_context_alloc) X(heif_context_free) X(heif_context_get_image_handle) \
    X(heif_context_get_list_of_top_level_image_IDs) X(heif_context_get_number_of_top_level_images) \
    X(heif_context_get_primary_image_ID) X(heif_context_read_from_memory_without_copy) \
    X(heif_context_set_maximum_image_size_limit) X(heif_decode_image) X(heif_decoding_options_alloc) \
    X(heif_decoding_options_free) X(heif_image_get_height) X(heif_image_get_plane_readonly) X(heif_image_get_width) \
    X(heif_image_handle_get_height) X(heif_image_handle_get_ispe_height) X(heif_image_handle_get_ispe_width) \
    X(heif_image_handle_get_width) X(heif_image_handle_has_alpha_channel) X(heif_image_handle_is_premultiplied_alpha) \
    X(heif_image_handle_release) X(heif_image_release) X(heif_init)
/* clang-format on */

/* A tile may be larger than the picture that it is cut down to. Phones use 512 pixels. */
#define LARGEST_SPARE_TILE 2048

static struct {
    LIBHEIF_FUNCTIONS(LIBRARY_POINTER)
} libheif;

static void start_libheif(void)
{
    libheif.heif_init(NULL); /* a decoder that does not load is reported when a picture needs it */
}

static lazy_library library = {
    "reading HEIC and AVIF", "libheif.so.1", "libheif1", LIBRARY_TABLE(libheif, LIBHEIF_FUNCTIONS), start_libheif,
};

typedef struct heif_state {
    heif_item_id *pages; /* the main picture comes first. Thumbnails and depth maps are not among them */
    buffer simplified;   /* what libheif reads in place of the file, unless it is empty */
} heif_state;

/* What one thread holds while it reads. */
typedef struct heif_reading {
    const ocrprep_document *document;
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_decoding_options *options;
    struct heif_image *decoded;
} heif_reading;

static void reader_clear(heif_reading *self)
{
    if (self->decoded)
        libheif.heif_image_release(self->decoded);
    if (self->options)
        libheif.heif_decoding_options_free(self->options);
    if (self->handle)
        libheif.heif_image_handle_release(self->handle);
    libheif.heif_context_free(self->context);
}

static ocrprep_status check(const heif_reading *self, struct heif_error result, ocrprep_error *error)
{
    const char *name = self->document->format->name;
    if (result.code == heif_error_Ok)
        return OCRPREP_OK;
    if (result.subcode == heif_suberror_End_of_data)
        return FAIL_CUT_OFF(error, name);
    if (result.subcode == heif_suberror_Unsupported_codec || result.code == heif_error_Plugin_loading_error)
        return FAIL(error, OCRPREP_MISSING,
                    "libheif has no decoder for this %s file (some systems pack those apart, as "
                    "libheif-plugin-libde265 and libheif-plugin-dav1d)",
                    name);
    if (result.code == heif_error_Unsupported_feature || result.code == heif_error_Unsupported_filetype)
        return FAIL(error, OCRPREP_UNSUPPORTED, "this kind of %s is not supported: libheif says \"%s\"", name,
                    result.message);
    if (result.code == heif_error_Memory_allocation_error && result.subcode != heif_suberror_Security_limit_exceeded)
        return FAIL_MEMORY(error);
    return FAIL_DAMAGED(error, name, result.message);
}

static ocrprep_status reader_open(heif_reading *self, ocrprep_error *error)
{
    const ocrprep_document *document = self->document;
    const buffer *simplified = &((const heif_state *)document->state)->simplified;
    const void *bytes = simplified->size > 0 ? (const void *)simplified->data : document->bytes;
    self->context = libheif.heif_context_alloc();
    libheif.heif_context_set_maximum_image_size_limit(self->context, INT_MAX); /* page_admit() applies ours */
    return check(self, libheif.heif_context_read_from_memory_without_copy(self->context, bytes, document->size, NULL),
                 error);
}

static ocrprep_status list_pages(heif_reading *self, ocrprep_document *document, ocrprep_error *error)
{
    heif_state *state = document->state;
    heif_item_id primary;
    TRY(reader_open(self, error));
    TRY(check(self, libheif.heif_context_get_primary_image_ID(self->context, &primary), error));
    TRY(document_set_page_count(document, libheif.heif_context_get_number_of_top_level_images(self->context), error));
    heif_item_id *pages = state->pages = alloc_zeroed(document->page_count, sizeof *pages);
    if (!pages)
        return FAIL_MEMORY(error);
    libheif.heif_context_get_list_of_top_level_image_IDs(self->context, pages, document->page_count);
    for (int i = document->page_count - 1; i > 0; i--) {
        if (pages[i] == primary) {
            pages[i] = pages[i - 1];
            pages[i - 1] = primary;
        }
    }
    return OCRPREP_OK;
}

static ocrprep_status open_heif(ocrprep_document *document, ocrprep_error *error)
{
    const file_box file = {document->bytes, document->size};
    const char *name = document->format->name;
    bool has_film = box_find(file, "moov").size > 0;
    file_box index = box_find(file, "meta"), data;
    if (index.size == 0 && has_film)
        return FAIL(error, OCRPREP_UNSUPPORTED, "this %s file is a film with no still image, which is not read", name);
    bool is_cut_off = index.size == 0 || index.is_cut_off;
    for (file_box rest = file; box_take(&rest, "mdat", &data);)
        is_cut_off |= data.is_cut_off;
    if (is_cut_off)
        return FAIL_CUT_OFF(error, name);
    if (has_film)
        snprintf(document->warning, sizeof document->warning,
                 "only the still image of this animated %s was read, not its frames", name);

    TRY(heif_simplify_references(file, &((heif_state *)document->state)->simplified, error));
    TRY(library_load(&library, error));
    heif_reading self = {document};
    ocrprep_status status = list_pages(&self, document, error);
    reader_clear(&self);
    return status;
}

static ocrprep_status copy_pixels(const heif_reading *self, int channels, stored_page *page, ocrprep_error *error)
{
    int stride;
    const uint8_t *rows = libheif.heif_image_get_plane_readonly(self->decoded, heif_channel_interleaved, &stride);
    ocrprep_view view = {rows, libheif.heif_image_get_width(self->decoded, heif_channel_interleaved),
                         libheif.heif_image_get_height(self->decoded, heif_channel_interleaved), channels, stride};
    if (view_check(view, NULL) != OCRPREP_OK)
        return FAIL_DAMAGED(error, self->document->format->name, "it gave no pixels");
    TRY(image_copy(view, &page->image, error));
    if (libheif.heif_image_handle_is_premultiplied_alpha(self->handle))
        image_unpremultiply(page->image);
    return OCRPREP_OK;
}

static ocrprep_status read_picture(heif_reading *self, heif_item_id id, stored_page *page, ocrprep_error *error)
{
    TRY(reader_open(self, error));
    TRY(check(self, libheif.heif_context_get_image_handle(self->context, id, &self->handle), error));
    const struct heif_image_handle *handle = self->handle;
    /* The whole picture is decoded before it is cropped, so the limit applies to that too. */
    int coded_width = libheif.heif_image_handle_get_ispe_width(handle);
    int coded_height = libheif.heif_image_handle_get_ispe_height(handle);
    TRY(page_admit(self->document, page, coded_width, coded_height, error));
    TRY(page_admit(self->document, page, libheif.heif_image_handle_get_width(handle),
                   libheif.heif_image_handle_get_height(handle), error));
    if (page->header_only)
        return OCRPREP_OK;

    int longest = MAX(MAX(coded_width, coded_height), LARGEST_SPARE_TILE);
    libheif.heif_context_set_maximum_image_size_limit(self->context, longest + 1);
    self->options = libheif.heif_decoding_options_alloc();
    self->options->convert_hdr_to_8bit = true;
    bool has_alpha = libheif.heif_image_handle_has_alpha_channel(handle);
    enum heif_chroma layout = has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    TRY(check(self, libheif.heif_decode_image(handle, &self->decoded, heif_colorspace_RGB, layout, self->options),
              error));
    return copy_pixels(self, 3 + has_alpha, page, error);
}

static ocrprep_status read_heif(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    const heif_state *state = document->state;
    heif_reading self = {document};
    ocrprep_status status = read_picture(&self, state->pages[index], page, error);
    reader_clear(&self);
    return status;
}

static void close_heif(void *state)
{
    heif_state *heif = state;
    free(heif->pages);
    buffer_free(&heif->simplified);
}

/* A file begins with its brands: the main one, a version number, and all those that it also conforms to. */
static bool has_brand(const uint8_t *head, size_t size, const char *const *brands)
{
    if (!BYTES_AT(head, size, 4, "ftyp"))
        return false;
    file_box list = box_find((file_box){head, size}, "ftyp");
    for (; *brands; brands++)
        for (size_t at = 0; at + 4 <= list.size; at += 4)
            if (memcmp(list.bytes + at, *brands, 4) == 0)
                return true;
    return false;
}

static bool is_avif(const uint8_t *head, size_t size)
{
    return has_brand(head, size, (const char *const[]){"avif", "avis", NULL});
}

/* The last two stand for HEIF with any compression. */
static bool is_heic(const uint8_t *head, size_t size)
{
    static const char *const brands[] = {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1", NULL};
    return has_brand(head, size, brands) && !is_avif(head, size);
}

#define HEIF_READER .open = open_heif, .read = read_heif, .close = close_heif, .state_size = sizeof(heif_state)

const image_format heic_format = {"HEIC", ".heic .heif .hif ", is_heic, HEIF_READER};
const image_format avif_format = {"AVIF", ".avif ", is_avif, HEIF_READER};
