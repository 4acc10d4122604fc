// The rows and numbers of a CSV file, in whichever way it was saved.
#pragma once

#include "data/reader.h"

typedef struct CsvPlace {
    uint32_t line, column;
} CsvPlace;

typedef struct CsvCell {
    size_t start; // in the row's text
    CsvPlace place;
} CsvCell;

// A number that has a decimal mark.
typedef struct CsvWitness {
    const char *text;
    CsvPlace place;
} CsvWitness;

typedef struct CsvRows {
    DataReader *reader;
    char separator;
    uint64_t offset;
    CsvPlace place;
    bool failed;

    // The latest row, without empty cells at its end.
    Text text;
    LIST(CsvCell) cells;
    bool is_comment;

    CsvWitness point, comma; // the first of each
    bool mark_is_certain;
} CsvRows;

bool csv_rows_open(CsvRows *rows, DataReader *reader);
// Skips blank rows. Returns false at the end of the file, or with `failed` set.
bool csv_rows_next(CsvRows *rows);
// Empty past the row's end.
const char *csv_cell(const CsvRows *rows, size_t index);
bool csv_is_number(const char *text);
// Returns false after reporting a cell that is no number, or whose decimal mark contradicts an earlier one.
bool csv_number(CsvRows *rows, size_t index, double *number);
// After the last number: reports a mark that might as well have separated thousands.
bool csv_settle_mark(CsvRows *rows);

CsvPlace csv_place(const CsvRows *rows, size_t index);
// Moves the latest diagnostic to a place in the file. Returns false.
bool csv_blame(CsvRows *rows, CsvPlace place);
