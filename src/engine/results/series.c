#include "engine/results/series.h"

#include "data/columns.h"
#include "engine/sim/sim.h"
#include "orrery/results.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 4, BLOCK_BYTES = 256 << 10, MOST_ROWS_IN_BLOCK = 256 };

// From 1. It shows which rows have been written in a block that the device never finishes.
typedef uint32_t BlockNumber;

typedef struct Stamp {
    uint64_t frame;
    double time;
} Stamp;

typedef struct Block {
    GpuHandle staging;
    size_t row_count;
    Stamp *stamps;
    bool *is_filled; // for each row, for each readback
} Block;

typedef struct Series {
    GpuHandle latest; // a row: the latest copy to each readback, and then the number of its block
    uint64_t row_bytes;
    size_t rows_in_block;
    Columns columns;
    size_t *column_ends; // beside the readbacks
    Block blocks[BLOCKS];
    uint64_t sent, taken; // blocks
    Text text;
} Series;

void series_note_copy(orr_sim *sim, GpuHandle from, Resource *readback) {
    readback->readback.is_in_series = true;
    gpu_cmd_copy_buffer(&sim->batch.commands, from, 0, sim->series->latest, readback->readback.series_offset,
                        readback->schema->size);
}

static bool lay_out(orr_sim *sim, Series *series) {
    series->column_ends = ARENA_ARRAY(&sim->arena, size_t, sim->readbacks.count);
    for (size_t i = 0; i < sim->readbacks.count; i++) {
        const SchemaResource *schema = sim->readbacks.items[i]->schema;
        if (!columns_add(&sim->arena, schema->type, schema->name, series->row_bytes, &series->columns)) {
            diag_error(sim_diags(sim), schema->at, "with `%s`, a time series is past the limit of %d columns",
                       schema->name, MAX_COLUMNS);
            diag_mend(sim_diags(sim), "save large arrays as .npy files");
            return false;
        }
        sim->readbacks.items[i]->readback.series_offset = series->row_bytes;
        series->row_bytes += schema->size;
        series->column_ends[i] = series->columns.count;
    }
    if (!series->row_bytes) {
        diag_error(sim_diags(sim), sim->schema->at,
                   "a time series needs a readback, and this schema has none");
        diag_mend(sim_diags(sim), "add a resource of the type `readback`, and `copy` results to it");
        return false;
    }
    series->row_bytes += sizeof(BlockNumber);
    return true;
}

static void create_objects(orr_sim *sim, Series *series) {
    uint64_t rows = BLOCK_BYTES / series->row_bytes + 1;
    series->rows_in_block = rows < MOST_ROWS_IN_BLOCK ? (size_t)rows : MOST_ROWS_IN_BLOCK;
    series->latest = gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, series->row_bytes, GPU_BUFFER_STORAGE));
    for (Block *block = series->blocks; block < series->blocks + BLOCKS; block++) {
        block->staging =
            gpu_own(&sim->owner, gpu_create_buffer(sim->gpu, series->rows_in_block * series->row_bytes,
                                                   GPU_BUFFER_STAGING));
        block->stamps = ARENA_ARRAY(&sim->arena, Stamp, series->rows_in_block);
        block->is_filled = ARENA_ARRAY(&sim->arena, bool, series->rows_in_block * sim->readbacks.count);
    }
    for (size_t i = 0; i < sim->readbacks.count; i++) {
        Readback *readback = &sim->readbacks.items[i]->readback;
        readback->is_in_series = readback->has_value;
        gpu_write_buffer(sim->gpu, series->latest, readback->series_offset, readback->bytes,
                         (size_t)sim->readbacks.items[i]->schema->size);
    }
}

static orr_status begin(orr_sim *sim, void *context) {
    const char **heading = context;
    orr_status status = readbacks_await(sim);
    if (status != ORR_OK) {
        return status;
    }
    Series *series = sim->series ? sim->series : ARENA_NEW(&sim->arena, Series);
    if (!sim->series) {
        if (!lay_out(sim, series)) {
            return ORR_FAILED;
        }
        create_objects(sim, series);
        series->text.arena = &sim->arena;
        sim->series = series;
    }
    Text text = {.arena = &sim->scratch};
    text_add(&text, "frame,time");
    for (size_t i = 0; i < series->columns.count; i++) {
        text_add(&text, ",");
        text_add_csv_string(&text, series->columns.items[i].name);
    }
    text_add(&text, "\n");
    *heading = text_string(&text);
    return ORR_OK;
}

orr_status orr_series_begin(orr_sim *sim, const char **heading) {
    return sim_enter_running(sim, begin, heading);
}

static bool is_begun(orr_sim *sim) {
    return sim->series || diag_error(sim_diags(sim), (Span){0}, "orr_series_begin has not been called");
}

// NULL while all are on their way.
static Block *open_block(Series *series) {
    return series->sent - series->taken < BLOCKS ? &series->blocks[series->sent % BLOCKS] : NULL;
}

static bool send_block(orr_sim *sim, const Block *block) {
    if (!batch_submit(sim)) {
        return false;
    }
    gpu_read_begin(sim->gpu, block->staging, (size_t)(block->row_count * sim->series->row_bytes));
    sim->series->sent++;
    return true;
}

static orr_status mark(orr_sim *sim, void *context) {
    (void)context;
    if (!is_begun(sim)) {
        return ORR_FAILED;
    }
    Series *series = sim->series;
    Block *block = open_block(series);
    if (!block) {
        return ORR_WAITING;
    }
    size_t row = block->row_count++;
    if (!row) {
        gpu_write_buffer(sim->gpu, series->latest, series->row_bytes - sizeof(BlockNumber),
                         &(BlockNumber){(BlockNumber)series->sent + 1}, sizeof(BlockNumber));
    }
    block->stamps[row] = (Stamp){sim->frames_in_all, clock_time(&sim->clock)};
    for (size_t i = 0; i < sim->readbacks.count; i++) {
        block->is_filled[row * sim->readbacks.count + i] = sim->readbacks.items[i]->readback.is_in_series;
    }
    gpu_cmd_copy_buffer(&sim->batch.commands, series->latest, 0, block->staging, row * series->row_bytes,
                        series->row_bytes);
    return status_of(block->row_count < series->rows_in_block || send_block(sim, block));
}

orr_status orr_series_mark(orr_sim *sim) {
    return sim_enter_running(sim, mark, NULL);
}

// Exact, and several times faster than a search for the shortest digits.
static void add_number(Text *out, double number) {
    char digits[32];
    if (!isfinite(number)) {
        text_add_number(out, number);
        return;
    }
    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number) {
        snprintf(digits, sizeof digits, "%.17g", number);
    }
    text_add(out, digits);
}

static void add_row(orr_sim *sim, const Block *block, size_t row, const unsigned char *bytes) {
    Series *series = sim->series;
    text_addf(&series->text, "%" PRIu64 ",", block->stamps[row].frame);
    add_number(&series->text, block->stamps[row].time);
    for (size_t i = 0, at = 0; i < sim->readbacks.count; i++) {
        for (; at < series->column_ends[i]; at++) {
            const Column *column = &series->columns.items[at];
            text_add(&series->text, ",");
            if (block->is_filled[row * sim->readbacks.count + i]) {
                add_number(&series->text, wgsl_load(column->scalar, bytes + column->offset));
            }
        }
    }
    text_add(&series->text, "\n");
}

// Returns false if the block has failed, after adding those of its rows that can still be had.
static bool add_block(orr_sim *sim, const Block *block) {
    const Series *series = sim->series;
    const unsigned char *fetched = batch_fetched(sim, block->staging);
    const unsigned char *bytes = fetched ? fetched : gpu_read_bytes(sim->gpu, block->staging);
    BlockNumber number = (BlockNumber)series->taken + 1;
    for (size_t row = 0; bytes && row < block->row_count; row++, bytes += series->row_bytes) {
        if (!fetched && memcmp(bytes + series->row_bytes - sizeof number, &number, sizeof number) != 0) {
            break;
        }
        add_row(sim, block, row, bytes);
    }
    return fetched;
}

typedef struct Taking {
    bool hastens;
    const char *rows;
} Taking;

static orr_status take(orr_sim *sim, void *context) {
    Taking *taking = context;
    if (!is_begun(sim)) {
        return ORR_FAILED;
    }
    Series *series = sim->series;
    const Block *open = open_block(series);
    if (taking->hastens && open && open->row_count && !send_block(sim, open)) {
        return ORR_FAILED;
    }
    if (taking->hastens) {
        gpu_poll(sim->gpu);
    }
    series->text.length = 0;
    for (; series->taken < series->sent; series->taken++) {
        Block *block = &series->blocks[series->taken % BLOCKS];
        if (gpu_status(sim->gpu, block->staging, NULL) == GPU_PENDING) {
            break;
        }
        bool is_whole = add_block(sim, block);
        block->row_count = 0;
        if (!is_whole) {
            taking->rows = text_string(&series->text);
            return ORR_FAILED;
        }
        gpu_read_end(sim->gpu, block->staging);
    }
    taking->rows = text_string(&series->text);
    return series->taken == series->sent && !open_block(series)->row_count ? ORR_OK : ORR_WAITING;
}

// A run that has failed still gives its rows, which may show why.
orr_status orr_series_take(orr_sim *sim, bool hasten, const char **rows) {
    Taking taking = {hasten, ""};
    orr_status status = sim_enter(sim, take, &taking);
    *rows = taking.rows;
    return status;
}
