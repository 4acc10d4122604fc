#include "orrery/files.h"
#include "support/check.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/orrery-output-XXXXXX";

static orr_output *holding(const char *path, const char *text) {
    orr_output *output = orr_output_open(path);
    assert_non_null(output);
    fputs(text, orr_output_stream(output));
    return output;
}

static void assert_holds(const char *path, const char *expected) {
    char text[64] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    assert_string_equal(text, expected);
}

static void older_file_stays_until_the_commit(void **state) {
    (void)state;
    assert_true(orr_output_commit(holding("file", "older")));
    orr_output *first = holding("file", "abandoned"), *second = holding("file", "newer");
    fflush(NULL);
    orr_output_abandon(first);
    assert_holds("file", "older");
    assert_true(orr_output_commit(second));
    assert_holds("file", "newer");
}

static void failed_write_leaves_the_older_file(void **state) {
    (void)state;
    assert_true(orr_output_commit(holding("file", "older")));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    bool committed = orr_output_commit(holding("file", "more than eight bytes"));
    int cause = errno;
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(committed);
    assert_int_equal(cause, EFBIG);
    assert_holds("file", "older");
}

static void link_and_permissions_stay(void **state) {
    (void)state;
    assert_true(orr_output_commit(holding("file", "older")));
    assert_int_equal(chmod("file", 0604) | symlink("file", "link"), 0);
    assert_true(orr_output_commit(holding("link", "newer")));
    assert_holds("file", "newer");
    struct stat status;
    assert_int_equal(stat("file", &status) | unlink("link"), 0);
    assert_int_equal(status.st_mode & 0777, 0604);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(older_file_stays_until_the_commit),
                                       cmocka_unit_test(failed_write_leaves_the_older_file),
                                       cmocka_unit_test(link_and_permissions_stay)};
    if (!mkdtemp(folder) || chdir(folder)) {
        return 1;
    }
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    // This fails if any draft was left behind.
    return failed || unlink("file") || rmdir(folder);
}
