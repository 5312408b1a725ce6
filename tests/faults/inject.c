/* A library to preload, which makes one call of the C library fail. run.py drives it through the environment:
 *
 *     FAULT="CLASS NUMBER MANNER"   CLASS is m for allocations or s for system calls, which count from 1.
 *                                   MANNER is o to fail once, l to fail from then on, or k to be killed there.
 *     FAULT_REPORT=PATH             gets "failed NAME STACK LIBRARY" for that call, or with a NUMBER of 0
 *                                   "call CLASS NAME STACK LIBRARY" for each; and at exit "left BLOCKS DESCRIPTORS".
 *     FAULT_STACK=1                 adds the failed call's stack to the report.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier, bugprone-macro-*) */

enum { MEMORY = 'm', SYSTEM = 's', LASTING = 'l', KILLED = 'k', REPORT = 200, DEEPEST = 48, SPOILED_BYTES = 4096 };

static char chosen_class, manner;
static long chosen_number;
static pid_t watched; /* 0 until main() is about to start, and after it */
static pid_t first_process;
static atomic_long calls, blocks;
static _Thread_local bool is_busy __attribute__((tls_model("initial-exec")));

/* The function that this library hides. */
#define REAL(name)                              \
    ({                                          \
        static __typeof__(name) *_Atomic found; \
        if (!found)                             \
            found = dlsym(RTLD_NEXT, #name);    \
        (__typeof__(name) *)found;              \
    })

static __attribute__((format(printf, 1, 2))) void report(const char *format, ...)
{
    char line[100];
    va_list arguments;
    va_start(arguments, format);
    syscall(SYS_write, REPORT, line, vsnprintf(line, sizeof line, format, arguments));
    va_end(arguments);
}

/* A hash of the return addresses within their pages, which are the same in every run, and then the library that our
 * code called, unless that is the C library itself. Jansson's parser is told from the rest of Jansson. */
static void report_stack(void)
{
    void *frames[DEEPEST];
    const char *library = "-";
    uint64_t hash = 0;
    bool is_ours = false;
    for (int depth = 0, count = backtrace(frames, DEEPEST); depth < count; depth++) {
        struct dl_find_object owner;
        Dl_info symbol;
        const char *name = _dl_find_object(frames[depth], &owner) == 0 ? basename(owner.dlfo_link_map->l_name) : "";
        is_ours |= !*name || strstr(name, "libocrprep");
        if (!is_ours && !strstr(name, "libinject") && !strstr(name, "libc.so"))
            library = dladdr(frames[depth], &symbol) && symbol.dli_sname && strcmp(symbol.dli_sname, "json_loadb") == 0
                          ? "json_loadb"
                          : name;
        hash = hash * 0x100000001b3 + ((uintptr_t)frames[depth] & 0xfff);
    }
    report(" %lx %.40s\n", hash, library);
}

/* Counts a call, and says whether it is to fail. */
static bool fails(char class, const char *name, int cause)
{
    if (!watched || is_busy)
        return false;
    if (chosen_number == 0) {
        is_busy = true;
        report("call %c %s", class, name);
        report_stack();
        is_busy = false;
        return false;
    }
    long number = class == chosen_class ? ++calls : 0;
    if (number < chosen_number || (number > chosen_number && manner != LASTING) || getpid() != watched)
        return false;
    if (number == chosen_number) {
        is_busy = true;
        report("failed %s", name);
        report_stack();
        void *frames[DEEPEST];
        if (getenv("FAULT_STACK"))
            backtrace_symbols_fd(frames, backtrace(frames, DEEPEST), REPORT);
        is_busy = false;
    }
    if (manner == KILLED) {
        kill(first_process, SIGKILL);
        raise(SIGKILL);
    }
    errno = cause;
    return true;
}

__attribute__((constructor)) static void start(void)
{
    char *fault = getenv("FAULT"), *report_path = getenv("FAULT_REPORT");
    if (!fault || !report_path)
        abort();
    chosen_class = fault[0];
    chosen_number = strtol(fault + 1, &fault, 10);
    manner = fault[1];
    int descriptor = open(report_path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    dup3(descriptor, REPORT, O_CLOEXEC);
    close(descriptor);
    unsetenv("LD_PRELOAD");        /* poppler is not on trial */
    backtrace(&(void *){NULL}, 1); /* its first call loads a library */
    blocks = 0;
    watched = first_process = getpid();
}

/* The program's first worker is watched in place of its parent. A later one runs without faults. */
pid_t fork(void)
{
    pid_t child = REAL(fork)();
    watched = watched && child == 0 ? getpid() : 0;
    return child;
}

void __libc_freeres(void);

__attribute__((destructor)) static void finish(void)
{
    watched = 0;
    int descriptors = 0;
    for (int descriptor = 0; descriptor < 32; descriptor++)
        descriptors += fcntl(descriptor, F_GETFD) >= 0;
    __libc_freeres(); /* the C library's own buffers and caches */
    report("left %ld %d\n", (long)blocks, descriptors);
}

/* Allocations. The C library's other functions, such as strdup() and fopen(), come here too. */

/* So that using memory before it is set, or after it is freed, shows. All of a large block would take too long. */
static void *spoil(void *block)
{
    size_t size = malloc_usable_size(block);
    return block ? memset(block, 0xa5, size < SPOILED_BYTES ? size : SPOILED_BYTES) : NULL;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

void *malloc(size_t size)
{
    return fails(MEMORY, "malloc", ENOMEM) ? NULL : counted(spoil(REAL(malloc)(size)));
}

void *calloc(size_t count, size_t size)
{
    return fails(MEMORY, "calloc", ENOMEM) ? NULL : counted(REAL(calloc)(count, size));
}

void *realloc(void *block, size_t size)
{
    if (fails(MEMORY, "realloc", ENOMEM))
        return NULL;
    void *moved = REAL(realloc)(block, size);
    return block ? moved : counted(moved);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails(MEMORY, "aligned_alloc", ENOMEM) ? NULL : counted(REAL(aligned_alloc)(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    return *block ? 0 : ENOMEM;
}

void free(void *block)
{
    blocks -= block != NULL;
    spoil(block);
    REAL(free)(block);
}

/* Calls that have no effect when they fail. */
#define REFUSED(class, cause, type, failure, name, parameters, arguments)     \
    type name parameters                                                      \
    {                                                                         \
        return fails(class, #name, cause) ? (failure) : REAL(name) arguments; \
    }

REFUSED(MEMORY, ENOMEM, void *, MAP_FAILED, mmap, (void *a, size_t b, int c, int d, int e, off_t f), (a, b, c, d, e, f))
REFUSED(MEMORY, EAGAIN, int, EAGAIN, pthread_create,
        (pthread_t * a, const pthread_attr_t *b, void *(*c)(void *), void *d), (a, b, c, d))
REFUSED(SYSTEM, ENOSPC, int, -1, mkdir, (const char *a, mode_t b), (a, b))
REFUSED(SYSTEM, ENOSPC, int, -1, mkostemp, (char *a, int b), (a, b))
REFUSED(SYSTEM, ENOSPC, int, -1, rename, (const char *a, const char *b), (a, b))
REFUSED(SYSTEM, ENOSPC, ssize_t, -1, pwrite, (int a, const void *b, size_t c, off_t d), (a, b, c, d))
REFUSED(SYSTEM, ENOSPC, int, -1, fdatasync, (int a), (a))
REFUSED(SYSTEM, ENOSPC, int, -1, fsync, (int a), (a))
REFUSED(SYSTEM, ENOSPC, int, -1, syncfs, (int a), (a))
REFUSED(SYSTEM, EIO, ssize_t, -1, read, (int a, void *b, size_t c), (a, b, c))
REFUSED(SYSTEM, EIO, ssize_t, -1, pread, (int a, void *b, size_t c, off_t d), (a, b, c, d))
REFUSED(SYSTEM, EMFILE, FILE *, NULL, fopen, (const char *a, const char *b), (a, b))
REFUSED(SYSTEM, EMFILE, DIR *, NULL, opendir, (const char *a), (a))
REFUSED(SYSTEM, EIO, struct dirent *, NULL, readdir, (DIR * a), (a))
REFUSED(SYSTEM, EMFILE, int, -1, pipe2, (int a[2], int b), (a, b))
REFUSED(SYSTEM, EMFILE, int, -1, memfd_create, (const char *a, unsigned b), (a, b))
REFUSED(SYSTEM, EAGAIN, int, EAGAIN, posix_spawn,
        (pid_t * a, const char *b, const posix_spawn_file_actions_t *c, const posix_spawnattr_t *d, char *const e[],
         char *const f[]),
        (a, b, c, d, e, f))

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return fails(SYSTEM, "open", EMFILE) ? -1 : REAL(open)(path, flags, mode);
}

/* Calls that leave half of their work done. Messages get through, or no failure could be judged. */

ssize_t write(int descriptor, const void *bytes, size_t size)
{
    if (descriptor == STDERR_FILENO || !fails(SYSTEM, "write", ENOSPC))
        return REAL(write)(descriptor, bytes, size);
    (void)!REAL(write)(descriptor, bytes, size / 2);
    errno = ENOSPC;
    return -1;
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream)
{
    if (fileno(stream) <= STDERR_FILENO || !fails(SYSTEM, "fwrite", ENOSPC))
        return REAL(fwrite)(bytes, size, count, stream);
    size_t written = REAL(fwrite)(bytes, size, count / 2, stream);
    stream->_flags |= _IO_ERR_SEEN;
    errno = ENOSPC;
    return written;
}

int fclose(FILE *stream)
{
    if (fileno(stream) < 0 || __fpending(stream) == 0 || !fails(SYSTEM, "fclose", ENOSPC))
        return REAL(fclose)(stream);
    __fpurge(stream);
    REAL(fclose)(stream);
    errno = ENOSPC;
    return EOF;
}

/* As on NFS, where this is the first news of a full disk. A nameless or synchronous file loses nothing. */
int close(int descriptor)
{
    struct stat facts;
    bool was_written = (fcntl(descriptor, F_GETFL) & (O_ACCMODE | O_DSYNC)) == O_WRONLY &&
                       fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink > 0;
    if (!was_written || !fails(SYSTEM, "close", ENOSPC))
        return REAL(close)(descriptor);
    (void)!ftruncate(descriptor, facts.st_size / 2);
    REAL(close)(descriptor);
    errno = ENOSPC;
    return -1;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier, bugprone-macro-*) */
