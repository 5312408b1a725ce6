#include "batch/inputs/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "batch/inputs/own_copies.h"
#include "codecs/document.h"
#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "ocrprep/batch.h"

#define LONGEST_LIST (1 << 30) /* bytes, of one in UTF-16, which is read whole */
#define LONGEST_NAME 8192      /* bytes: twice what Linux can open */

/* A folder that the walk is in. Its listing is all that grows with the number of files, so it is packed. */
typedef struct level {
    char *path;
    struct stat facts;
    folder_records records;
    bool is_reported; /* the user has been told that copies in it are left out */
    buffer entries;   /* each a DT_ type, a name and a NUL */
    struct {
        uint32_t *items;
        size_t count, capacity;
    } starts;
    size_t next;
} level;

struct walk {
    const text_list *inputs;
    size_t next_input;
    const ocrprep_settings *settings;
    enum { SCANS_UNKNOWN, SCANS_NONE, SCANS_FOUND } scans; /* whether the named folder holds images that are not ours */
    bool seeks_scans;                                      /* this walk only finds that out, for another */
    text_file list;                                        /* with no stream if the settings name none */
    struct {
        level *items;
        size_t count, capacity;
    } levels;
};

const char *walk_list_name(const ocrprep_settings *settings)
{
    return settings->run.files_from ? settings->run.files_from : settings->run.null ? "-" : NULL;
}

static bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool is_stream(const char *path)
{
    struct stat facts;
    return is_dash(path) || (path && stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode));
}

bool walk_is_repeatable(const text_list *inputs, const ocrprep_settings *settings)
{
    bool repeatable = !is_stream(walk_list_name(settings)) && !is_stream(settings->run.labels);
    for (size_t i = 0; i < inputs->count && repeatable; i++)
        repeatable = !is_stream(inputs->items[i]);
    return repeatable;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_output(const struct stat *facts, const ocrprep_settings *settings)
{
    const char *outputs[] = {settings->output.folder, settings->output.draw, settings->search.trace};
    struct stat output;
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i] && stat(outputs[i], &output) == 0 && is_same_file(facts, &output))
            return true;
    return false;
}

ocrprep_status walk_check(const text_list *inputs, const ocrprep_settings *settings, ocrprep_error *error)
{
    const char *list = walk_list_name(settings);
    if (list && !is_dash(list) && access(list, R_OK) != 0)
        return FAIL_ERRNO(error, "cannot open the list %s", list);
    int dashes = is_dash(list) + is_dash(settings->run.labels);
    for (size_t i = 0; i < inputs->count; i++) {
        struct stat facts;
        dashes += is_dash(inputs->items[i]);
        if (!settings->run.labels && stat(inputs->items[i], &facts) == 0 && S_ISDIR(facts.st_mode) &&
            is_output(&facts, settings))
            return FAIL(error, OCRPREP_BAD_ARGUMENT,
                        "%s is both an input and an output folder (a folder inside it would do)", inputs->items[i]);
    }
    return dashes > 1 ? FAIL(error, OCRPREP_BAD_ARGUMENT, "standard input can be read only once") : OCRPREP_OK;
}

ocrprep_status walk_new(const text_list *inputs, const ocrprep_settings *settings, walk **files, ocrprep_error *error)
{
    *files = malloc(sizeof **files);
    if (!*files)
        return FAIL_MEMORY(error);
    **files = (walk){inputs, .settings = settings};
    const char *list = walk_list_name(settings);
    ocrprep_status status = list ? text_file_open(&(*files)->list, list, NULL, LONGEST_LIST, error) : OCRPREP_OK;
    if (status == OCRPREP_OK)
        return OCRPREP_OK;
    error_prefix(error, "%s", list);
    walk_free(*files);
    *files = NULL;
    return status;
}

static void leave_folder(walk *files)
{
    level *top = &files->levels.items[--files->levels.count];
    free(top->path);
    buffer_free(&top->entries);
    free(top->starts.items);
    folder_records_free(&top->records);
}

void walk_free(walk *files)
{
    if (!files)
        return;
    while (files->levels.count > 0)
        leave_folder(files);
    free(files->levels.items);
    text_file_close(&files->list);
    free(files);
}

static int by_name(const void *a, const void *b, void *entries)
{
    const char *names = (const char *)entries + 1;
    return strcmp(names + *(const uint32_t *)a, names + *(const uint32_t *)b);
}

/* 0, or an errno. */
static int list_folder(level *top)
{
    DIR *folder = opendir(top->path);
    if (!folder)
        return errno;
    int cause = 0;
    for (struct dirent *entry; !cause && (errno = 0, entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 || name_is_bookkeeping(entry->d_name))
            continue;
        uint32_t *start = top->entries.size < UINT32_MAX ? LIST_ADD(&top->starts) : NULL;
        if (start)
            *start = (uint32_t)top->entries.size;
        buffer_add_char(&top->entries, (char)entry->d_type);
        buffer_add(&top->entries, entry->d_name, strlen(entry->d_name) + 1);
        cause = start && !top->entries.failed ? 0 : ENOMEM;
    }
    cause = cause ? cause : errno;
    closedir(folder);
    if (!cause && top->starts.count > 1)
        qsort_r(top->starts.items, top->starts.count, sizeof *top->starts.items, by_name, top->entries.data);
    return cause;
}

/* Lists the folder that the walk has just entered. FOUND_IN_FOLDER, or why it is not to be read. */
static found_kind open_folder(walk *files, bool is_named, int *cause)
{
    level *top = &files->levels.items[files->levels.count - 1];
    bool searched_for_labels = files->settings->run.labels && is_named;
    if (is_output(&top->facts, files->settings) && !searched_for_labels)
        return FOUND_IN_FOLDER;
    return (*cause = list_folder(top)) ? FOUND_UNREADABLE : FOUND_IN_FOLDER;
}

/* Takes over found->path, unless there is something to say about the folder. */
static ocrprep_status enter_folder(walk *files, found_file *found, const struct stat *facts, ocrprep_error *error)
{
    for (size_t i = 0; i < files->levels.count; i++) {
        if (is_same_file(facts, &files->levels.items[i].facts)) {
            found->kind = FOUND_LOOP;
            return OCRPREP_OK;
        }
    }
    level *top = LIST_ADD(&files->levels);
    if (!top)
        return FAIL_MEMORY(error);
    *top = (level){found->path, *facts};
    found->kind = open_folder(files, found->kind == FOUND_NAMED, &found->cause);
    if (found->kind != FOUND_IN_FOLDER) {
        top->path = NULL;
        leave_folder(files);
        return OCRPREP_OK;
    }
    found->path = NULL;
    bool is_named = files->levels.count == 1;
    if (is_named && !files->seeks_scans)
        files->scans = SCANS_UNKNOWN;
    if (files->settings->run.labels || top->starts.count == 0)
        return OCRPREP_OK;
    return folder_records_read(&top->records, top->path, is_named ? NULL : &top[-1].records, error);
}

static ocrprep_status seek_scans(walk *files, ocrprep_error *error)
{
    walk *seeker = malloc(sizeof *seeker);
    if (!seeker)
        return FAIL_MEMORY(error);
    const text_list named = {&files->levels.items[0].path, 1};
    *seeker = (walk){&named, .settings = files->settings, .scans = SCANS_FOUND, .seeks_scans = true};
    files->scans = SCANS_NONE;
    ocrprep_status status = OCRPREP_OK;
    for (found_file file; files->scans == SCANS_NONE && (status = walk_next(seeker, &file, error)) == OCRPREP_OK;) {
        if (file.kind == FOUND_IN_FOLDER && path_has_image_extension(file.path))
            files->scans = SCANS_FOUND;
        free(file.path);
    }
    walk_free(seeker);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

/* Whoever names a folder of ours that holds no scans means the copies. The results of `transform` are meant as inputs
 * too, unless they lie in a folder below scans, and searchable PDFs unless there are scans at all. */
static ocrprep_status is_left_out(walk *files, const char *path, bool *left_out, ocrprep_error *error)
{
    const folder_records *named = &files->levels.items[0].records;
    const folder_records *records = &files->levels.items[files->levels.count - 1].records;
    copy_kind kind = COPY_NONE;
    if (folder_may_hold_copies(records))
        TRY(copy_kind_of(records, path, &kind, error));
    for (size_t i = 0; i + 1 < files->levels.count && kind == COPY_NONE; i++) {
        const level *above = &files->levels.items[i];
        const char *rest = path + strlen(above->path);
        TRY(result_kind_of(&above->records, rest + strspn(rest, "/"), path, &kind, error));
    }
    *left_out = kind == COPY_OF_PAGE || kind == COPY_OF_DOCUMENT || (kind == COPY_RESULT && records != named);
    if (!*left_out || (kind == COPY_OF_PAGE && records != named && !named->in_output))
        return OCRPREP_OK;
    if (files->scans == SCANS_UNKNOWN)
        TRY(seek_scans(files, error));
    *left_out = files->scans == SCANS_FOUND;
    return OCRPREP_OK;
}

/* Takes a copy's path away. For the first copy of a folder, or of a whole output folder, it gives that folder's. */
static ocrprep_status leave_out_copy(walk *files, found_file *found, ocrprep_error *error)
{
    bool left_out = false;
    if (found->kind == FOUND_IN_FOLDER)
        TRY(is_left_out(files, found->path, &left_out, error));
    if (!left_out)
        return OCRPREP_OK;
    level *owner = &files->levels.items[files->levels.count - 1];
    while (owner > files->levels.items && owner->records.in_output && !owner->records.is_output)
        owner--;
    found->kind = FOUND_COPIES;
    TRY(text_replace(&found->path, owner->is_reported ? NULL : owner->path, error));
    owner->is_reported = true;
    return OCRPREP_OK;
}

static ocrprep_status read_to_nul(text_file *list, ocrprep_error *error)
{
    int byte;
    list->line++;
    buffer_truncate(&list->text, 0);
    while ((byte = getc(list->stream)) > 0) {
        if (list->text.size >= list->limit)
            return FAIL(error, OCRPREP_TOO_LARGE, "the name is too long");
        buffer_add_char(&list->text, (char)byte);
    }
    if (ferror(list->stream))
        return FAIL_ERRNO(error, "cannot be read");
    return byte == EOF && list->text.size == 0 ? OCRPREP_END : buffer_status(&list->text, error);
}

/* Leaves the next name, which may be empty, as the list's text. OCRPREP_END at the end of the list. */
static ocrprep_status read_listed(walk *files, ocrprep_error *error)
{
    buffer *name = &files->list.text;
    bool by_lines = !files->settings->run.null;
    files->list.limit = LONGEST_NAME;
    ocrprep_status status = by_lines ? text_file_next_line(&files->list, error) : read_to_nul(&files->list, error);
    if (status == OCRPREP_BAD_DATA)
        error_set(error, status, "the list holds a NUL byte (use -0 if names end in NUL)");
    if (status == OCRPREP_TOO_LARGE)
        status = FAIL(error, OCRPREP_BAD_DATA, "this is too long for a file's name%s",
                      by_lines ? "" : " (leave out -0 if the list has a name on each line)");
    if (status != OCRPREP_OK && status != OCRPREP_END)
        error_prefix(error, "%s:%zu", walk_list_name(files->settings), files->list.line);
    TRY(status);
    while (by_lines && name->size > 0 && strchr(" \t", name->data[name->size - 1]) && access(name->data, F_OK) != 0)
        buffer_truncate(name, name->size - 1);
    return OCRPREP_OK;
}

/* *type is a DT_ type. */
static ocrprep_status next_entry(walk *files, found_file *found, int *type, ocrprep_error *error)
{
    for (; files->levels.count > 0; leave_folder(files)) {
        level *top = &files->levels.items[files->levels.count - 1];
        if (top->next < top->starts.count) {
            const char *entry = top->entries.data + top->starts.items[top->next++];
            *type = (unsigned char)entry[0];
            *found = (found_file){path_join(top->path, entry + 1), FOUND_IN_FOLDER};
            return found->path ? OCRPREP_OK : FAIL_MEMORY(error);
        }
    }
    if (files->next_input < files->inputs->count) {
        const char *input = files->inputs->items[files->next_input++];
        *found = (found_file){NULL, is_dash(input) ? FOUND_STANDARD_INPUT : FOUND_NAMED};
        return text_replace(&found->path, input, error);
    }
    do
        TRY(files->list.stream ? read_listed(files, error) : OCRPREP_END);
    while (files->list.text.size == 0);
    *found = (found_file){NULL, FOUND_NAMED};
    return text_replace(&found->path, files->list.text.data, error);
}

/* Leaves found->path NULL if there is nothing to report of it. */
static ocrprep_status look_at(walk *files, found_file *found, int type, ocrprep_error *error)
{
    struct stat facts;
    if (found->kind == FOUND_STANDARD_INPUT || (type != DT_REG && stat(found->path, &facts) != 0))
        return OCRPREP_OK;
    if (type == DT_REG || S_ISREG(facts.st_mode))
        return leave_out_copy(files, found, error);
    if (S_ISDIR(facts.st_mode))
        return enter_folder(files, found, &facts, error);
    if (found->kind == FOUND_IN_FOLDER)
        found->kind = FOUND_SPECIAL;
    return OCRPREP_OK;
}

ocrprep_status walk_next(walk *files, found_file *found, ocrprep_error *error)
{
    do {
        int type = DT_UNKNOWN;
        TRY(next_entry(files, found, &type, error));
        ocrprep_status status = look_at(files, found, type, error);
        if (status != OCRPREP_OK) {
            free(found->path);
            found->path = NULL;
            return status;
        }
    } while (!found->path);
    return OCRPREP_OK;
}

static ocrprep_status visit_all(walk *files, ocrprep_input_visitor *visit, void *context, ocrprep_error *error)
{
    found_file file;
    ocrprep_status status;
    while ((status = walk_next(files, &file, error)) == OCRPREP_OK) {
        /* The visitor learns by itself of a folder that is closed to it, but not of a passing failure. */
        errno = file.cause;
        if (file.kind == FOUND_UNREADABLE && !errno_is_absence())
            status = FAIL_ERRNO(error, "cannot read the folder %s", file.path);
        else if (file.kind != FOUND_SPECIAL && file.kind != FOUND_LOOP && file.kind != FOUND_COPIES)
            status = visit(context, file.path, file.kind != FOUND_IN_FOLDER, error);
        free(file.path);
        TRY(status);
    }
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

ocrprep_status ocrprep_walk_inputs(const ocrprep_settings *settings, const char *const *inputs, size_t count,
                                   ocrprep_input_visitor *visit, void *context, ocrprep_error *error)
{
    const ocrprep_settings none = {0};
    settings = settings ? settings : &none;
    const text_list list = {(char **)inputs, count};
    walk *files;
    TRY(walk_check(&list, settings, error));
    TRY(walk_new(&list, settings, &files, error));
    ocrprep_status status = visit_all(files, visit, context, error);
    walk_free(files);
    return status;
}
