#include "store/content.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define XXH_INLINE_ALL /* for a state on the stack */
#include <xxhash.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"

#define BLOCK_SIZE 32768

uint64_t content_of_bytes(const void *bytes, size_t size)
{
    uint64_t hash = hash_bytes(bytes, size, 0);
    return MAX(hash, CONTENT_OTHER + 1);
}

/* False if a read fails. */
static bool hash_rest(int descriptor, uint64_t *content)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    char block[BLOCK_SIZE];
    ssize_t got;
    while ((got = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        XXH3_64bits_update(&state, block, (size_t)got);
    uint64_t hash = XXH3_64bits_digest(&state);
    *content = MAX(hash, CONTENT_OTHER + 1);
    return got == 0;
}

ocrprep_status content_of_file(const char *path, uint64_t *content, ocrprep_error *error)
{
    struct stat facts;
    *content = CONTENT_UNKNOWN;
    if (stat(path, &facts) != 0) {
        if (!errno_is_absence())
            return FAIL_ERRNO(error, "cannot read %s", path);
        *content = lstat(path, &facts) == 0 ? CONTENT_UNKNOWN : CONTENT_NONE;
        return OCRPREP_OK;
    }
    if (!S_ISREG(facts.st_mode))
        return OCRPREP_OK;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno_is_absence() ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", path);
    ocrprep_status status = hash_rest(descriptor, content) ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", path);
    close(descriptor);
    return status;
}
