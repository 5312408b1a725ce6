#include "batch/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "dataset/sources/origins.h"
#include "labels/own_folder.h"
#include "ocrprep/batch.h"

#define LONGEST_LIST (1 << 30) /* bytes, of one in UTF-16, which is read whole */
#define LONGEST_NAME 8192      /* bytes: twice what Linux can open */

/* A folder that the walk is in. Its listing is all that grows with the number of files, so it is packed. */
typedef struct level {
    char *path;
    struct stat facts;
    bool among_results; /* it is an output folder that the user named, or lies in one */
    buffer entries;     /* each a DT_ type, a name and a NUL */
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
    bool avoids_results;
    text_file list; /* with no stream if the settings name none */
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

static bool is_among_crops(const char *path, const char *output)
{
    char *folder = realpath(output, NULL), *real = realpath(path, NULL);
    char *crops = folder ? path_join(folder, "crops") : NULL;
    size_t length = crops ? strlen(crops) : 0;
    bool inside = crops && real && strncmp(real, crops, length) == 0 && (real[length] == '/' || real[length] == '\0');
    free(folder);
    free(real);
    free(crops);
    return inside;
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
        if (settings->output.overwrite && settings->output.folder &&
            is_among_crops(inputs->items[i], settings->output.folder))
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "--overwrite would remove the input %s", inputs->items[i]);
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

void walk_avoid_results(walk *files)
{
    files->avoids_results = true;
}

static void leave_folder(walk *files)
{
    level *top = &files->levels.items[--files->levels.count];
    free(top->path);
    buffer_free(&top->entries);
    free(top->starts.items);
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
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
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

static bool holds_results(const char *folder)
{
    return folder_holds(folder, RUN_FILE, NULL) && folder_holds(folder, JOURNAL_FOLDER, NULL);
}

/* Nothing marks a --draw folder but its files' names, which are like those of a review's images. */
static bool holds_only_drawings(const level *top)
{
    bool found = false;
    for (size_t i = 0; i < top->starts.count; i++) {
        const char *name = top->entries.data + top->starts.items[i] + 1;
        if (looks_reviewed(name))
            found = true;
        else if (name[0] != '.') /* a viewer may leave hidden files */
            return false;
    }
    return found;
}

/* Lists the folder that the walk has just entered. FOUND_IN_FOLDER, or why it is not to be read. */
static found_kind open_folder(walk *files, bool is_named, int *cause)
{
    level *top = &files->levels.items[files->levels.count - 1];
    bool searched_for_labels = files->settings->run.labels && is_named;
    if (is_output(&top->facts, files->settings) && !searched_for_labels)
        return FOUND_IN_FOLDER;
    bool is_results = files->avoids_results && holds_results(top->path);
    if (is_results && !is_named)
        return FOUND_RESULTS;
    top->among_results = is_named ? is_results : top[-1].among_results;
    if ((*cause = list_folder(top)))
        return FOUND_UNREADABLE;
    bool is_drawings = files->avoids_results && !is_named && !top->among_results && holds_only_drawings(top);
    return is_drawings ? FOUND_DRAWINGS : FOUND_IN_FOLDER;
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
    if (found->kind == FOUND_IN_FOLDER) {
        found->path = NULL;
    } else {
        top->path = NULL;
        leave_folder(files);
    }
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

ocrprep_status walk_next(walk *files, found_file *found, ocrprep_error *error)
{
    do {
        int type = DT_UNKNOWN;
        TRY(next_entry(files, found, &type, error));
        struct stat facts;
        if (type == DT_REG || found->kind == FOUND_STANDARD_INPUT || stat(found->path, &facts) != 0)
            return OCRPREP_OK;
        if (!S_ISDIR(facts.st_mode)) {
            if (found->kind == FOUND_IN_FOLDER && !S_ISREG(facts.st_mode))
                found->kind = FOUND_SPECIAL;
            return OCRPREP_OK;
        }
        if (enter_folder(files, found, &facts, error) != OCRPREP_OK) {
            free(found->path);
            found->path = NULL;
            return OCRPREP_NO_MEMORY;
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
        else if (file.kind != FOUND_SPECIAL && file.kind != FOUND_LOOP)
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
