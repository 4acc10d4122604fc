// Turns a workgroup count of any size into one that the device accepts.

// WgslBuiltins, whose first three words are the logical count.
alias Builtins = array<vec4u, 4>;

struct Prepared {
    builtins: Builtins,
    physical: vec3u,
}

@group(0) @binding(0) var<uniform> builtins: Builtins;
@group(0) @binding(1) var<storage, read> counts: array<u32, 3>;
@group(0) @binding(2) var<storage, read_write> prepared: Prepared;

const WIDEST = 65535u;

fn divide_up(a: u32, b: u32) -> u32 {
    return a / b + u32(a % b != 0u);
}

@compute @workgroup_size(1)
fn main() {
    let logical = vec3u(counts[0], counts[1], counts[2]);
    let total = logical.x * logical.y * logical.z;
    let rows = clamp(divide_up(total, WIDEST), 1u, WIDEST);
    prepared.builtins = builtins;
    prepared.builtins[0] = vec4u(logical, builtins[0].w);
    prepared.physical = vec3u(min(divide_up(total, rows), WIDEST), rows, 1u);
}
