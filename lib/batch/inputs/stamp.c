#include "batch/inputs/stamp.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "labels/file_tree.h"
#include "labels/record.h"
#include "labels/texts/transcript/transcript.h"
#include "store/content.h"
#include "store/place.h"

static uint64_t hash_size_and_time(const char *path, uint64_t seed)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return 0;
    int64_t signs[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
    return hash_bytes(signs, sizeof signs, seed) | 1;
}

static ocrprep_status add_file(void *context, const char *path, bool is_folder, ocrprep_error *error)
{
    uint64_t *hash = context, content;
    if (is_folder)
        return OCRPREP_OK;
    TRY(content_of_file(path, &content, error));
    *hash = hash_bytes(&content, sizeof content, *hash);
    return OCRPREP_OK;
}

ocrprep_status stamp_basis_init(stamp_basis *basis, const ocrprep_settings *settings, const text_source *texts,
                                const character_set *dictionary, ocrprep_error *error)
{
    const char *words = settings->labels.text_from;
    bool from_files = words && strcmp(words, "pdf") != 0;
    *basis = (stamp_basis){from_files ? texts : NULL, settings->labels.transcript ? &settings->labels : NULL};
    if (from_files && !path_is_folder(words))
        basis->format_1_shared = hash_size_and_time(words, 0);
    if (dictionary) {
        basis->shared = hash_bytes(dictionary, sizeof *dictionary, 0);
        basis->format_1_shared = hash_bytes(dictionary, sizeof *dictionary, basis->format_1_shared);
    }
    const char *maps = settings->search.score_map;
    return maps && path_exists(maps) ? file_tree_visit(maps, add_file, &basis->shared, error) : OCRPREP_OK;
}

bool stamp_has_other_files(const stamp_basis *basis)
{
    return basis->texts || basis->transcripts || basis->shared;
}

/* Without the paths, and the warnings that name them, which change when the files move. */
static ocrprep_status hash_labels(const label_item *labels, uint64_t *hash, ocrprep_error *error)
{
    ocrprep_page page = *labels->page;
    page.source = page.document = NULL;
    page.warnings.count = 0;
    buffer record = {0};
    record_write(&record, &page);
    *hash = hash_bytes(record.data, record.size, labels->is_proposal);
    ocrprep_status status = buffer_status(&record, error);
    buffer_free(&record);
    return status;
}

static ocrprep_status add_transcript(const labels_settings *settings, const input *source, uint64_t *hash,
                                     ocrprep_error *error)
{
    char *path;
    TRY(transcript_find(settings, source->file.path, &path, error));
    if (path)
        add_file(hash, path, false, NULL); /* one that cannot be read fails its pages */
    free(path);
    return OCRPREP_OK;
}

ocrprep_status input_stamp(const stamp_basis *basis, const input *source, uint64_t content, uint64_t split_hash,
                           uint64_t *stamp, ocrprep_error *error)
{
    uint64_t parts[] = {content, split_hash, basis->shared, 0, 0};
    if (basis->texts)
        parts[3] = text_source_stamp(basis->texts, source->file.path);
    if (basis->transcripts)
        TRY(add_transcript(basis->transcripts, source, &parts[3], error));
    if (source->labels)
        TRY(hash_labels(source->labels, &parts[4], error));
    *stamp = content == CONTENT_NONE ? 0 : hash_bytes(parts, sizeof parts, 0) | 1;
    return OCRPREP_OK;
}

uint64_t input_format_1_stamp(const stamp_basis *basis, const input *source)
{
    uint64_t seed = source->format_1_labels ^ basis->format_1_shared;
    if (source->in_memory)
        return hash_bytes(buffer_text(&source->content), source->content.size, seed) | 1;
    return hash_size_and_time(source->file.path, seed);
}
