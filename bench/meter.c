// Runs a program, then prints a line of JSON with its time from launch to exit and its greatest resident
// size.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
enum { RESIDENT_PER_MEBIBYTE = 1 << 20 };
#else
enum { RESIDENT_PER_MEBIBYTE = 1 << 10 };
#endif

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: meter PROGRAM [ARGUMENT]...\n", stderr);
        return 2;
    }
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    pid_t child = fork();
    if (child == 0) {
        execv(argv[1], argv + 1);
        perror(argv[1]);
        _exit(1);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
        return 1;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("{\"seconds\": %.6f, \"mebibytes\": %.3f}\n",
           (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9,
           (double)usage.ru_maxrss / RESIDENT_PER_MEBIBYTE);
    return 0;
}
