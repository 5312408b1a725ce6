/* When an allocation fails, Jansson 2.14 blames the text, or drops a character and goes on, which can overrun its
 * buffer or trip an assertion. So its allocator is wrapped, to notice the failure and bring the parser to a safe stop.
 * Outside json_load_text() the wrapper only passes calls on, and other users of Jansson in the process notice nothing.
 */
#include "labels/syntax/json_load.h"

#define SPARE_SIZE 256 /* bytes: room for any sane number, which is what Jansson must not lose a character of */

typedef struct parse {
    const char *text;
    size_t size;
    void *spare;
    bool starved; /* from then on, the text has ended and every allocation fails */
} parse;

static json_malloc_t next_malloc;
static json_free_t next_free;
static _Thread_local parse *current;

static void *watched_malloc(size_t size)
{
    void *block = current && current->starved ? NULL : next_malloc(size);
    if (block || !current || current->starved)
        return block;
    current->starved = true;
    if (size <= SPARE_SIZE) {
        block = current->spare;
        current->spare = NULL;
    }
    return block;
}

static size_t give_byte(void *out, size_t room, void *context)
{
    (void)room;
    parse *job = context;
    if (job->starved || job->size == 0)
        return 0;
    *(char *)out = *job->text++;
    job->size--;
    return 1;
}

__attribute__((constructor)) static void wrap_allocator(void)
{
    json_get_alloc_funcs(&next_malloc, &next_free);
    json_set_alloc_funcs(watched_malloc, next_free);
}

/* Jansson may outlive this library in the process. */
__attribute__((destructor)) static void unwrap_allocator(void)
{
    json_malloc_t allocate;
    json_free_t release;
    json_get_alloc_funcs(&allocate, &release);
    if (allocate == watched_malloc)
        json_set_alloc_funcs(next_malloc, release);
}

ocrprep_status json_load_text(const char *text, size_t size, size_t flags, json_t **value, json_error_t *fault,
                              ocrprep_error *error)
{
    *value = NULL;
    parse job = {text, size, next_malloc(SPARE_SIZE)};
    if (!job.spare)
        return FAIL_MEMORY(error);
    current = &job;
    *value = json_load_callback(give_byte, &job, flags, fault);
    current = NULL;
    if (job.spare)
        next_free(job.spare);
    if (!job.starved)
        return OCRPREP_OK;
    json_decref(*value);
    *value = NULL;
    return FAIL_MEMORY(error);
}
