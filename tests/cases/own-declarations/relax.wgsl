struct Uniforms { goal: f32, relax_rate: f32, time: f32, unused: u32 }
struct Spring { position: vec3f, _pad0: f32, vel: vec4f }
struct Summary { last: f32, visits: atomic<u32> }

@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var<storage, read_write> springs: array<Spring>;
@group(0) @binding(2) var<storage, read_write> Result: Summary;

const ALONG = normalize(vec3f(3.0, 4.0, 0.0));

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    atomicAdd(&Result.visits, 1u);
    if (id.x >= arrayLength(&springs)) { return; }
    let spring = &springs[id.x];
    spring.vel.xyz = (u.goal * ALONG - spring.position) * u.relax_rate;
    spring.position += spring.vel.xyz;
    if (id.x == 99u) { Result.last = spring.position.y; }
}
