// Room for the files that a suite writes.
import { type DisposableTempDir, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Hold it with `using`, and it is removed at the end of the block. */
export function scratchFolder(): DisposableTempDir {
    return mkdtempDisposableSync(join(tmpdir(), "orrery-bench-"));
}
