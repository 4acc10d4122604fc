// Looks for NaNs and infinities by their bits, which no optimizer can assume away. The host puts before this
// the binding `scanned`, `item_count()`, and `inspect(item)`, which calls `note` for each float.

struct Finding {
    // For NaN, Infinity and -Infinity, the complement of the first one's place; 0 if there is none.
    first: array<atomic<u32>, 3>,
    count: atomic<u32>,
}

@group(0) @binding(0) var<uniform> slot: u32;
@group(0) @binding(1) var<storage, read_write> findings: array<Finding>;

var<private> first: vec3u;
var<private> count: u32;

// `bits` are those of an f32.
fn note(place: u32, bits: u32) {
    if ((bits & 0x7f800000u) == 0x7f800000u) {
        let kind = select(1u + (bits >> 31u), 0u, (bits & 0x007fffffu) != 0u);
        first = max(first, select(vec3u(), vec3u(~place), vec3u(kind) == vec3u(0u, 1u, 2u)));
        count += 1u;
    }
}

fn note_half(place: u32, bits: u32) {
    if ((bits & 0x7c00u) == 0x7c00u) {
        note(place, ((bits & 0x8000u) << 16u) | 0x7f800000u | (bits & 0x03ffu));
    }
}

fn note_double(place: u32, low: u32, high: u32) {
    if ((high & 0x7ff00000u) == 0x7ff00000u) {
        note(place, (high & 0x80000000u) | 0x7f800000u | u32(((high & 0x000fffffu) | low) != 0u));
    }
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var item = id.x; item < item_count(); item += 256u * groups.x) {
        inspect(item);
    }
    if (count != 0u) {
        atomicMax(&findings[slot].first[0], first.x);
        atomicMax(&findings[slot].first[1], first.y);
        atomicMax(&findings[slot].first[2], first.z);
        atomicAdd(&findings[slot].count, count);
    }
}
