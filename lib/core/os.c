#include "core/os.h"

#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/cgroup.h"
#include "core/memory.h"

int cpu_count(void)
{
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(fmin((double)count, ceil(cgroup_cpu_quota("/proc/self"))), 1);
}

void prefer_huge_pages(void *memory, size_t size)
{
    const size_t before = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && size >= before + HUGE_PAGE)
        madvise((char *)memory + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

bool move_mapped_pages(void *from, void *to, size_t size)
{
    return mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) != MAP_FAILED;
}

void release_free_heap(void)
{
    malloc_trim(0);
}

int sync_file_system(int descriptor)
{
    return syncfs(descriptor);
}
