// Times a large buffer's ways to and from the disk, beside a bare copy and the bare disk. Prints a line of
// JSON for each:
//     {"work": name, "seconds": [of each repeat], "megabytes": the most host memory that was added so far}
#include <orrery/orrery.h>

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { REPEATS = 3, BLOCK_WORDS = 1 << 20, NPY_HEADER_BYTES = 128 };

typedef struct Bench {
    const char *folder, *file;
    char size_setting[40];
    uint32_t words;
    orr_gpu *gpu;
    orr_sim *sim;
    uint32_t block[BLOCK_WORDS];
} Bench;

static uint32_t word_at(uint64_t index) {
    return (uint32_t)(index * 2654435761U + 1);
}

static bool open_sim(Bench *bench, bool is_padded) {
    const char *settings[] = {bench->size_setting, is_padded ? "PADDED=1" : "PADDED=0"};
    orr_sim_destroy(bench->sim);
    bench->sim = orr_sim_open(bench->folder, &(orr_sim_desc){.settings = settings, .setting_count = 2});
    return bench->sim && orr_sim_start(bench->sim, bench->gpu, NULL) == ORR_OK;
}

static bool upload(Bench *bench, bool makes_words) {
    bool well = true;
    for (uint64_t first = 0; well && first < bench->words; first += BLOCK_WORDS) {
        for (size_t i = 0; makes_words && i < BLOCK_WORDS; i++) {
            bench->block[i] = word_at(first + i);
        }
        well = orr_sim_write(bench->sim, "Words", 0, 4 * first, bench->block, sizeof bench->block) == ORR_OK;
        // Else the host would run ahead, and hold it all.
        well = well && ((first / BLOCK_WORDS + 1) % 12 || orr_sim_run(bench->sim, 0) == ORR_OK);
    }
    return well && orr_sim_run(bench->sim, 0) == ORR_OK;
}

static bool download(Bench *bench, bool checks) {
    orr_download *words = orr_download_begin(bench->sim, &(orr_download_desc){.resource = "Words"});
    uint64_t seen = 0;
    for (orr_status status = ORR_OK; words && status != ORR_FAILED && seen < bench->words;) {
        const void *piece;
        size_t size;
        if ((status = orr_download_next(words, &piece, &size)) == ORR_WAITING) {
            orr_gpu_wait(bench->gpu);
        }
        for (size_t i = 0; checks && i < size / 4; i++) {
            status = ((const uint32_t *)piece)[i] == word_at(seen + i) ? status : ORR_FAILED;
        }
        seen += status == ORR_OK ? size / 4 : 0;
    }
    orr_download_end(words);
    return seen == bench->words;
}

static bool file_holds_words(Bench *bench, unsigned of_four) {
    FILE *file = fopen(bench->file, "rb");
    bool well = file && !fseek(file, NPY_HEADER_BYTES, SEEK_SET);
    for (uint64_t first = 0; well && first < bench->words; first += BLOCK_WORDS) {
        const uint32_t *word = bench->block;
        well = fread(bench->block, (size_t)BLOCK_WORDS * of_four, 1, file);
        for (size_t i = 0; well && i < BLOCK_WORDS; i++) {
            well = i % 4 >= of_four || *word++ == word_at(first + i);
        }
    }
    return file && !fclose(file) && well;
}

static bool use_disk(Bench *bench, bool writes) {
    FILE *file = fopen(bench->file, writes ? "wb" : "rb");
    bool well = file;
    for (uint64_t first = 0; well && first < bench->words; first += BLOCK_WORDS) {
        well = writes ? fwrite(bench->block, sizeof bench->block, 1, file)
                      : fread(bench->block, sizeof bench->block, 1, file);
    }
    return file && !fclose(file) && well;
}

typedef enum Work { COPY_IN, COPY_OUT, WRITE, READ, DUMP, LOAD, CHECKPOINT, RESUME, DUMP_PADDED, WORKS } Work;

static bool prepare(Bench *bench, Work work, int repeat) {
    if (work == WRITE || work == DUMP || work == CHECKPOINT || work == DUMP_PADDED) {
        unlink(bench->file);
    }
    if (!repeat && (work == DUMP || work == CHECKPOINT || work == DUMP_PADDED)) {
        return open_sim(bench, work == DUMP_PADDED) && upload(bench, true);
    }
    return (work != LOAD && work != RESUME) || open_sim(bench, false);
}

static bool perform(Bench *bench, Work work) {
    orr_sim *sim = bench->sim;
    switch (work) {
    case COPY_IN:
        return upload(bench, false);
    case COPY_OUT:
        return download(bench, false);
    case WRITE:
    case READ:
        return use_disk(bench, work == WRITE);
    case LOAD:
        return orr_sim_set_data_file(sim, "Words", bench->file) == ORR_OK &&
               orr_sim_act(sim, "restart") == ORR_OK && orr_sim_run(sim, 1) == ORR_OK;
    case CHECKPOINT:
        return orr_sim_save(sim, &(orr_recording){.format = ORR_FORMAT_CHECKPOINT, .path = bench->file}) ==
               ORR_OK;
    case RESUME:
        return orr_sim_resume(sim, bench->file) == ORR_OK && orr_sim_run(sim, 0) == ORR_OK;
    default:
        return orr_sim_save_npy(sim, "Words", bench->file) == ORR_OK;
    }
}

static bool check(Bench *bench, Work work) {
    return work == DUMP || work == DUMP_PADDED ? file_holds_words(bench, work == DUMP ? 4 : 3)
                                               : (work != LOAD && work != RESUME) || download(bench, true);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static long peak_megabytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
}

static bool time_all(Bench *bench) {
    static const char *const names[] = {"copy in", "copy out",   "write",  "read",       "dump",
                                        "load",    "checkpoint", "resume", "padded dump"};
    bool well = open_sim(bench, false) && orr_sim_run(bench->sim, 1) == ORR_OK;
    long before = peak_megabytes();
    for (Work work = COPY_IN; well && work < WORKS; work++) {
        printf("{\"work\": \"%s\", \"seconds\": [", names[work]);
        for (int repeat = 0; well && repeat < REPEATS; repeat++) {
            well = prepare(bench, work, repeat);
            double start = now();
            well = well && perform(bench, work);
            printf("%s%.6f", repeat ? ", " : "", now() - start);
        }
        well = well && check(bench, work);
        printf("], \"megabytes\": %ld}\n", peak_megabytes() - before);
    }
    return well;
}

int main(int argc, char **argv) {
    static Bench bench;
    if (argc != 4) {
        fputs("usage: transfer bench/workloads/large-buffer SCRATCH_FILE MEBIBYTES\n", stderr);
        return 2;
    }
    bench.folder = argv[1];
    bench.file = argv[2];
    bench.words = (uint32_t)strtoul(argv[3], NULL, 10) << 18;
    snprintf(bench.size_setting, sizeof bench.size_setting, "WORDS=%u", bench.words);
    bench.gpu = orr_gpu_create(NULL);
    bool well = bench.gpu && time_all(&bench);
    for (const orr_message *message; bench.sim && (message = orr_sim_next_message(bench.sim));) {
        fputs(message->formatted, stderr);
    }
    orr_sim_destroy(bench.sim);
    orr_gpu_destroy(bench.gpu);
    return well ? 0 : 1;
}
