// The layout of a saved machine, for restarts and rehearsals. Checkpoints of format 1 hold one too, so it
// must stay readable; later ones hold what image.h describes.
//
// Numbers are little-endian; u8, u32 and u64 give their widths.
//
//   u32 format, u64 fingerprint of the file's code, u64 state of Math.random
//   u32 count of cells, and the head of each: u8 kind, then
//       string          u32 length, bytes
//       array, object   u8 flags (1 frozen, 2 vector), u32 count
//       function        u32 index of its routine; or SAVED_BUILTIN, u32 length, its name
//       box             nothing
//   the body of each cell:
//       array           for each element: u32 site, value
//       object          for each property: value (its key), u32 site, value
//       function        for each capture: value (a box)
//       box             value
//   for each global: value
//   u32 count of pins, and for each: u8 whether it has been stored into, value
//   for each thread: u32 count of frames; for each frame, but for the first, value (its function) and u64
//       fingerprint of its routine; and for each, u32 position in its code. Then u32 count of stack values,
//       and each
//   u64 hash_bytes of all of the above
//
// A value is u8 kind, then u8 for a boolean, u64 for a number's bits or a host id, or u32 index of a cell.
// Kinds are numbered as in LangKind, then 9 for unset and 10 for a box. Cells come in the order in which they
// are reached, so equal machines give equal bytes.
#pragma once

#include "lang/snapshot/wire.h"

enum { SAVED_FORMAT = 1, SAVED_FROZEN = 1, SAVED_VECTOR = 2 };
#define SAVED_BUILTIN UINT32_MAX

// Hashes of compiled code, which tell whether saved bytes fit it. They cover instructions and constants, but
// not places in the text.
uint64_t vm_routine_fingerprint(const Routine *routine);
uint64_t vm_file_fingerprint(const LangVm *vm);
