@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;

var<private> generator: u32;

fn draw() -> u32 {
    generator = generator * 747796405u + 2891336453u;
    let word = ((generator >> ((generator >> 28u) + 4u)) ^ generator) * 277803737u;
    return (word >> 22u) ^ word;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    generator = before[id.x];
    var place = vec2i(0);
    var steps = 0u;
    while (dot(place, place) < 100) {
        let choice = draw() % 4u;
        place += select(vec2i(1, 0), vec2i(0, 1), choice < 2u) * select(1, -1, (choice & 1u) == 0u);
        steps++;
    }
    after[id.x] = steps;
}
