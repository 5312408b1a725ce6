#include "codecs/pdf_jpeg.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/file.h"

/* pdfimages writes every picture of the page, and those that are not compressed by a known method as raw samples. */
#define MOST_PICTURES 1000
#define BYTES_FOR_A_PIXEL 4
#define SPARE_ROOM (16 << 20)
#define START_OF_IMAGE "\xff\xd8"
#define END_OF_IMAGE "\xff\xd9"

typedef struct scratch_folder {
    char path[PATH_MAX];
} scratch_folder;

/* pdfimages does not notice a full disk, and a picture that it could not finish would look cut off. */
static bool scratch_make(scratch_folder *folder, double bytes)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : P_tmpdir;
    struct statvfs disk;
    if (statvfs(parent, &disk) != 0 || (double)disk.f_bavail * disk.f_frsize < bytes + SPARE_ROOM)
        return false;
    snprintf(folder->path, sizeof folder->path, "%s/ocrprep-XXXXXX", parent);
    return mkdtemp(folder->path) != NULL;
}

static void scratch_remove(const scratch_folder *folder)
{
    DIR *listing = opendir(folder->path);
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
    rmdir(folder->path);
}

/* Scanners that stream a page leave too great a height in its JPEG header, and poppler goes by the PDF's own. Nothing
 * can be told of such a picture. Any other header that libjpeg refuses leaves the picture blank. */
static ocrprep_status decode_picture(const ocrprep_document *pdf, const buffer *bytes, pdf_jpeg listed,
                                     stored_page *picture, ocrprep_error *error)
{
    const char *start = memmem(bytes->data, bytes->size, START_OF_IMAGE, strlen(START_OF_IMAGE));
    if (!start)
        return FAIL_DAMAGED(error, "JPEG", "its start is missing");
    size_t size = bytes->data + bytes->size - start;
    ocrprep_document jpeg = {&jpeg_format, pdf->settings, (const uint8_t *)start, size, .descriptor = -1};
    stored_page header = {.header_only = true, .pixel_aspect = 1};
    ocrprep_status status = jpeg_format.read(&jpeg, 0, &header, error);
    if (status != OCRPREP_OK)
        return status == OCRPREP_TOO_LARGE || strstr(error->message, "image dimension") ? OCRPREP_OK : status;
    bool as_listed = header.facts.stored_width == listed.width && header.facts.stored_height == listed.height;
    return as_listed ? jpeg_format.read(&jpeg, 0, picture, error) : OCRPREP_OK;
}

static ocrprep_status check_picture(const ocrprep_document *pdf, const char *root, pdf_jpeg listed, bool is_scan,
                                    stored_page *page, ocrprep_error *error)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s-%03d.jpg", root, listed.number);
    if (access(path, F_OK) != 0)
        return OCRPREP_OK;
    buffer bytes = {0};
    stored_page picture = {.pixel_aspect = 1};
    ocrprep_error fault;
    ocrprep_status status = file_read(path, pdf->settings.max_file_bytes, &bytes, &fault);
    /* Some writers leave off only the end mark. That costs poppler one row of blocks at most. */
    size_t half = bytes.size / 2;
    if (!memmem(buffer_text(&bytes) + half, bytes.size - half, END_OF_IMAGE, strlen(END_OF_IMAGE))) {
        page_add_warning(&picture, "the JPEG data has no end mark, so its last rows may be blank");
        buffer_add_text(&bytes, END_OF_IMAGE);
    }
    if (status == OCRPREP_OK)
        status = buffer_status(&bytes, &fault);
    if (status == OCRPREP_OK)
        status = decode_picture(pdf, &bytes, listed, &picture, &fault);
    ocrprep_image_free(picture.image);
    buffer_free(&bytes);

    if (status != OCRPREP_OK && (is_scan || status == OCRPREP_NO_MEMORY))
        return FAIL(error, status, "a picture on the page: %s", fault.message);
    if (status != OCRPREP_OK || picture.facts.warning[0])
        page_add_warning(page, "a picture on the page: %s",
                         status != OCRPREP_OK ? fault.message : picture.facts.warning);
    return OCRPREP_OK;
}

static ocrprep_status leave_unchecked(stored_page *page, const char *cause)
{
    page_add_warning(page, "the page's JPEG data was not checked for damage: %s", cause);
    return OCRPREP_OK;
}

ocrprep_status pdf_check_jpegs(const ocrprep_document *document, const char *number, const pdf_scan *scan,
                               stored_page *page, ocrprep_error *error)
{
    if (scan->jpeg_count == 0)
        return OCRPREP_OK;
    if (scan->picture_count > MOST_PICTURES)
        return leave_unchecked(page, "it has too many pictures");
    if (scan->pixel_count > (double)document->settings.max_pixels)
        return leave_unchecked(page, "its pictures are past --max-pixels");
    scratch_folder folder;
    if (!scratch_make(&folder, BYTES_FOR_A_PIXEL * scan->pixel_count))
        return leave_unchecked(page, "TMPDIR is full or cannot be written to");
    char root[PATH_MAX + 8];
    snprintf(root, sizeof root, "%s/picture", folder.path);
    const char *const arguments[] = {"pdfimages", "-j", "-jp2", "-jbig2",      "-ccitt", "-f",
                                     number,      "-l", number, POPPLER_INPUT, root,     NULL};
    buffer printed = {0};
    ocrprep_status status = document_run_poppler(document, arguments, PATH_MAX, &printed, error);
    for (int i = 0; i < scan->jpeg_count && status == OCRPREP_OK; i++)
        status = check_picture(document, root, scan->jpegs[i], scan->found, page, error);
    buffer_free(&printed);
    scratch_remove(&folder);
    return status;
}
