#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text.h"

#define END_LINE_ROOM 128 /* bytes: more than an ENTRY_END takes */

static const char *const kind_names[] = {"drop",  "try",    "files", "done",  "failed",  "crashed",  "stamp",
                                         "input", "source", "owner", "begin", "summary", "gathered", "end"};

void journal_format(const journal_entry *entry, buffer *out)
{
    buffer_printf(out, "%s %" PRIx64 " %" PRId64 " %" PRIx64 " %" PRId64 " ", kind_names[entry->kind], entry->key,
                  entry->number, entry->stamp, entry->count);
    buffer_add_text(out, entry->text ? entry->text : "");
    buffer_add_char(out, '\n');
}

static bool parse_entry(char *line, journal_entry *entry)
{
    size_t length = strcspn(line, " ");
    size_t kind = 0;
    while (kind < COUNT_OF(kind_names) &&
           (strlen(kind_names[kind]) != length || strncmp(line, kind_names[kind], length) != 0))
        kind++;
    char *at = line + length;
    entry->kind = (entry_kind)kind;
    entry->key = strtoull(at, &at, 16);
    entry->number = strtoll(at, &at, 10);
    entry->stamp = strtoull(at, &at, 16);
    entry->count = strtoll(at, &at, 10);
    entry->text = at + 1;
    return kind < COUNT_OF(kind_names) && *at == ' ' && entry->number >= 0 && entry->number < INT32_MAX &&
           entry->count >= 0 && entry->count < INT32_MAX;
}

char *journal_path(const char *journals, int number)
{
    return text_format("%s/%06d.log", journals, number);
}

ocrprep_status journal_create(const char *journals, int number, journal_writer *writer, ocrprep_error *error)
{
    *writer = (journal_writer){.path = journal_path(journals, number), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!writer->path)
        return FAIL_MEMORY(error);
    writer->descriptor = open(writer->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (writer->descriptor >= 0 && TEMP_FAILURE_RETRY(flock(writer->descriptor, LOCK_EX)) == 0)
        return OCRPREP_OK;
    ocrprep_status status = FAIL_ERRNO(error, "cannot make %s", writer->path);
    journal_close(writer, NULL);
    return status;
}

ocrprep_status journal_append(journal_writer *writer, const journal_entry *entry, ocrprep_error *error)
{
    return journal_append_at(writer, entry, &(int64_t){0}, error);
}

ocrprep_status journal_append_at(journal_writer *writer, const journal_entry *entry, int64_t *offset,
                                 ocrprep_error *error)
{
    buffer line = {0};
    journal_format(entry, &line);
    ocrprep_status status = buffer_status(&line, error);
    pthread_mutex_lock(&writer->lock);
    *offset = writer->size;
    writer->size += (int64_t)line.size;
    /* A failed write may leave half a line, which does no harm only as long as it is the last. */
    if (status == OCRPREP_OK && writer->failure.status == OCRPREP_OK)
        file_write_descriptor(writer->descriptor, writer->path, line.data, line.size, &writer->failure);
    if (writer->failure.status != OCRPREP_OK)
        status = FAIL(error, OCRPREP_IO, "%s", writer->failure.message);
    pthread_mutex_unlock(&writer->lock);
    buffer_free(&line);
    return status;
}

ocrprep_status journal_close(journal_writer *writer, ocrprep_error *error)
{
    ocrprep_status status = OCRPREP_OK;
    if (writer->path && writer->descriptor >= 0 && close(writer->descriptor) != 0)
        status = FAIL_ERRNO(error, "cannot write %s", writer->path);
    free(writer->path);
    writer->path = NULL;
    return status;
}

static ocrprep_status read_failure(const journal_reader *reader, ocrprep_error *error)
{
    return FAIL_ERRNO(error, "cannot read journal %d in %s", reader->number, reader->journals);
}

ocrprep_status journal_seek(journal_reader *reader, int number, int64_t offset, ocrprep_error *error)
{
    if (!reader->file || reader->number != number) {
        char *path = journal_path(reader->journals, number);
        if (!path)
            return FAIL_MEMORY(error);
        if (reader->file)
            fclose(reader->file);
        reader->file = fopen(path, "re");
        reader->number = number;
        free(path);
    }
    reader->offset = offset;
    return reader->file && fseeko(reader->file, offset, SEEK_SET) == 0 ? OCRPREP_OK : read_failure(reader, error);
}

/* Without its line end. */
static ocrprep_status read_line(journal_reader *reader, ocrprep_error *error)
{
    ssize_t length = getline(&reader->line, &reader->line_capacity, reader->file);
    if (length < 0 && !feof(reader->file))
        return read_failure(reader, error);
    if (length <= 0 || reader->line[length - 1] != '\n')
        return OCRPREP_END;
    reader->line[length - 1] = '\0';
    reader->offset += length;
    return OCRPREP_OK;
}

ocrprep_status journal_read(journal_reader *reader, journal_entry *entry, ocrprep_error *error)
{
    /* A power cut can leave a stretch of zeros. The pages whose lines it spoils are simply done again. */
    do
        TRY(read_line(reader, error));
    while (!parse_entry(reader->line, entry));
    return OCRPREP_OK;
}

ocrprep_status journal_read_at(journal_reader *reader, int number, int64_t offset, journal_entry *entry,
                               ocrprep_error *error)
{
    TRY(journal_seek(reader, number, offset, error));
    ocrprep_status status = journal_read(reader, entry, error);
    if (status == OCRPREP_END)
        return FAIL(error, OCRPREP_BAD_DATA, "journal %d in %s was cut short", number, reader->journals);
    return status;
}

void journal_reader_free(journal_reader *reader)
{
    if (reader->file)
        fclose(reader->file);
    free(reader->line);
    *reader = (journal_reader){.journals = reader->journals};
}

static ocrprep_status read_facts(journal_reader *reader, journal_facts *facts, ocrprep_error *error)
{
    TRY(journal_seek(reader, facts->number, 0, error));
    facts->in_use = flock(fileno(reader->file), LOCK_SH | LOCK_NB) != 0;
    journal_entry entry;
    TRY(journal_read(reader, &entry, error));
    facts->is_summary = entry.kind == ENTRY_SUMMARY;
    facts->shard_number = (int)entry.number;
    facts->shard_count = (int)entry.count;

    if (fseeko(reader->file, 0, SEEK_END) != 0)
        return read_failure(reader, error);
    int64_t tail = ftello(reader->file) - END_LINE_ROOM;
    TRY(journal_seek(reader, facts->number, MAX(tail, 0), error));
    TRY(read_line(reader, error)); /* the first line, or the rest of some other */
    for (;;) {
        TRY(journal_read(reader, &entry, error));
        facts->ended = entry.kind == ENTRY_END;
        facts->list_hash = entry.key;
    }
}

static int by_number(const void *a, const void *b)
{
    return ((const journal_facts *)a)->number - ((const journal_facts *)b)->number;
}

static bool is_journal(const char *name)
{
    size_t digits = strspn(name, "0123456789");
    return digits >= 6 && digits <= 9 && strcmp(name + digits, ".log") == 0;
}

bool journal_name_is_ours(const char *name)
{
    return is_journal(name) || name_is_partial(name) || strcmp(name, "lock") == 0 || strcmp(name, "crops") == 0 ||
           strncmp(name, "scratch-", strlen("scratch-")) == 0;
}

static ocrprep_status add_journal(journal_list *list, journal_reader *reader, const char *name, ocrprep_error *error)
{
    if (!is_journal(name))
        return OCRPREP_OK;
    journal_facts *facts = LIST_ADD(list);
    if (!facts)
        return FAIL_MEMORY(error);
    facts->number = (int)strtol(name, NULL, 10);
    ocrprep_status status = read_facts(reader, facts, error);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

ocrprep_status journal_list_read(const char *journals, journal_list *list, ocrprep_error *error)
{
    list->count = 0;
    text_list names = {0};
    journal_reader reader = {journals};
    ocrprep_status status = folder_list(journals, &names, error);
    for (size_t i = 0; i < names.count && status == OCRPREP_OK; i++)
        status = add_journal(list, &reader, names.items[i], error);
    journal_reader_free(&reader);
    text_list_free(&names);
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, by_number);
    return status;
}

journal_list journal_list_summary(const journal_list *list)
{
    for (size_t i = list->count; i-- > 0;)
        if (list->items[i].is_summary)
            return (journal_list){&list->items[i], 1};
    return (journal_list){0};
}

ocrprep_status journal_list_remove(const char *journals, const journal_list *list, ocrprep_error *error)
{
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < list->count && status == OCRPREP_OK; i++) {
        char *path = journal_path(journals, list->items[i].number);
        if (!path)
            return FAIL_MEMORY(error);
        status = unlink(path) == 0 ? OCRPREP_OK : FAIL_ERRNO(error, "cannot remove %s", path);
        free(path);
    }
    return status;
}

/* The summary first takes the highest number, which voids the others in one step, and then number 0. */
ocrprep_status journal_list_replace(const char *journals, const journal_list *list, partial_file *summary,
                                    ocrprep_error *error)
{
    char *highest = journal_path(journals, list->count > 0 ? list->items[list->count - 1].number + 1 : 1);
    char *lowest = journal_path(journals, 0);
    ocrprep_status status = highest && lowest ? disk_rename(summary->partial, highest, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = journal_list_remove(journals, list, error);
    if (status == OCRPREP_OK)
        status = disk_rename(highest, lowest, error);
    free(highest);
    free(lowest);
    return status == OCRPREP_OK ? disk_sync(journals, error) : status;
}
