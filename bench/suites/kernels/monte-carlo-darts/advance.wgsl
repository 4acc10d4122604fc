@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var bits = before[id.x];
    var hits = 0u;
    for (var dart = 0; dart < 500; dart++) {
        bits ^= bits << 13u;
        bits ^= bits >> 17u;
        bits ^= bits << 5u;
        let spot = vec2u(bits, bits >> 16u) & vec2u(0x7fffu);
        if (dot(spot, spot) < 0x40000000u) { hits++; }
    }
    after[id.x] = hits;
}
