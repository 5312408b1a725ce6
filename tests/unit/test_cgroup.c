#include "core/cgroup.h"
#include "support/folders.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The files stand in a scratch folder, which is the working folder, so that the mounts can be relative paths. */
static double quota_of(const char *files)
{
    char folder[] = "/tmp/ocrprep-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    folder_unpack(folder, (const uint8_t *)files, strlen(files), NULL);
    assert_int_equal(chdir(folder), 0);
    double quota = cgroup_cpu_quota(".");
    folder_remove(folder);
    return quota;
}

#define VERSION_2 \
    "\n==> mountinfo\n9 1 0:2 / tmp rw - tmpfs tmpfs rw\n30 9 0:26 / fs rw shared:4 - cgroup2 cgroup2 rw\n\n"

static void the_least_quota_above_a_process_counts(void **state)
{
    (void)state;
    assert_true(quota_of(VERSION_2 "==> cgroup\n0::/\n\n==> fs/cpu.max\n250000 100000\n") == 2.5);
    assert_true(quota_of(VERSION_2 "==> cgroup\n0::/pod/box\n\n==> fs/pod/cpu.max\n50000 100000\n"
                                   "==> fs/pod/box/cpu.max\nmax 100000\n==> fs/other/cpu.max\n1000 100000\n") == 0.5);
}

static void version_1_in_a_container_and_beside_version_2(void **state)
{
    (void)state;
    assert_true(quota_of("\n==> mountinfo\n1 0 0:1 /docker/a set rw - cgroup cgroup rw,cpuset\n"
                         "2 0 0:2 /docker/a fs rw - cgroup cgroup rw,cpu,cpuacct\n3 0 0:3 / two rw - cgroup2 none rw\n"
                         "==> cgroup\n5:cpuset:/else\n4:cpu,cpuacct:/docker/a/job\n0::/\n"
                         "==> fs/cpu.cfs_quota_us\n-1\n==> fs/cpu.cfs_period_us\n100000\n"
                         "==> fs/job/cpu.cfs_quota_us\n150000\n==> fs/job/cpu.cfs_period_us\n50000\n") == 3);
}

static void no_quota(void **state)
{
    (void)state;
    assert_true(isinf(quota_of(VERSION_2 "==> cgroup\n0::/\n\n==> fs/cpu.max\nmax 100000\n")));
    assert_true(isinf(quota_of("\n==> nothing\n")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_quota_above_a_process_counts),
        cmocka_unit_test(version_1_in_a_container_and_beside_version_2),
        cmocka_unit_test(no_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
