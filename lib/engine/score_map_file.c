#include "engine/score_map_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/page.h"
#include "detect/supplied_map.h"
#include "ocrprep/codecs.h"

/* In a folder, the map of scans/a.tif is a.npy or a.png, and that of its page 2 is a-p2.npy. */
static ocrprep_status find_map(const char *folder, const ocrprep_page *record, char **path, ocrprep_error *error)
{
    static const char *const endings[] = {"npy", "png", "pgm", "tif", "tiff", "bmp", "webp", "jpg", "jpeg"};
    const char *name = path_name(record->source ? record->source : "");
    int stem = (int)(path_extension(name) - name);
    for (int numbered = 1; numbered >= (record->number > 1); numbered--) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            *path = numbered ? text_format("%s/%.*s-p%d.%s", folder, stem, name, record->number, endings[i])
                             : text_format("%s/%.*s.%s", folder, stem, name, endings[i]);
            if (!*path)
                return FAIL_MEMORY(error);
            if (access(*path, F_OK) == 0)
                return OCRPREP_OK;
            free(*path);
        }
    }
    *path = NULL;
    return FAIL(error, OCRPREP_IO, "%s holds no score map named %.*s%s%.0d.npy or .png", folder, stem, name,
                record->number > 1 ? "-p" : "", record->number > 1 ? record->number : 0);
}

static ocrprep_status read_plane(const char *path, score_plane *plane, ocrprep_error *error)
{
    ocrprep_tensor *tensor = NULL;
    ocrprep_image *image = NULL;
    ocrprep_status status = ocrprep_tensor_load(path, &tensor, error);
    if (status == OCRPREP_NOT_IMAGE)
        status = ocrprep_image_load(path, NULL, &image, error);
    if (status == OCRPREP_OK)
        status = image ? plane_of_image(image, plane, error) : plane_of_tensor(tensor, plane, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "score map %s", path);
    ocrprep_tensor_free(tensor);
    ocrprep_image_free(image);
    return status == OCRPREP_NOT_IMAGE ? OCRPREP_BAD_DATA : status;
}

static ocrprep_status read_map(void *path, const ocrprep_input *input, thread_pool *pool, ocrprep_maps *maps,
                               ocrprep_error *error)
{
    (void)pool;
    const char *given = path;
    char *found = NULL;
    if (path_is_folder(given))
        TRY(find_map(given, input->record, &found, error));
    ocrprep_status status = read_plane(found ? found : given, &maps->text, error);
    free(found);
    TRY(status);
    maps_cover_input(maps, input);
    return OCRPREP_OK;
}

text_detector score_map_file_detector(const char *path)
{
    return (text_detector){.run = read_map, .network = (void *)path, .sets_own_scale = true};
}
