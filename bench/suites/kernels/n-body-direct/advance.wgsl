@group(0) @binding(0) var<storage, read> before: array<vec4<f32>>;
@group(0) @binding(1) var<storage, read_write> after: array<vec4<f32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = before[id.x];
    var force = vec3f(0.0);
    for (var other = 0u; other < arrayLength(&before); other++) {
        if (other == id.x) { continue; }
        let apart = own.xyz - before[other].xyz;
        let squared = dot(apart, apart) + 0.01;
        force += apart * before[other].w / (squared * sqrt(squared));
    }
    after[id.x] = vec4f(own.w * force, 0.0);
}
