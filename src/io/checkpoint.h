// The checkpoint's container, which docs/formats.md describes.
#pragma once

#include "orrery/common.h"

#define CHECKPOINT_MAGIC "\x89ORRERY\n"
enum { CHECKPOINT_VERSION = 1 };

// The sections before the resources' own.
enum { SECTION_ORIGIN, SECTION_CONTENTS, SECTION_STATE, LEADING_SECTIONS };

// {"resources": [...], "files": {...}}, in scratch memory.
const char *checkpoint_contents_json(orr_sim *sim);
