// Reductions over a workgroup of any size. Every invocation must come to the call, and each gets the result; an idle
// one adds nothing. Values combine in a fixed order, so a float result repeats exactly.

// The largest power of two below the workgroup's size.
const orrery_first_stride = (1u << firstLeadingBit(2u * orrery_workgroup_size - 1u)) >> 1u;

// An operation is always a constant, so the driver keeps only its own case.
const orrery_sum = 0u;
const orrery_min = 1u;
const orrery_max = 2u;
const orrery_on_words = 3u; // added to one of those for integers, where a word would hold a float

// ---- One element for each invocation. The scalars of 32 bits share theirs, and a vec2f is a compensated sum.
// `like` only picks the type.

var<workgroup> orrery_words: array<u32, orrery_workgroup_size>;
var<workgroup> orrery_pairs: array<vec2f, orrery_workgroup_size>;
var<workgroup> orrery_vectors: array<vec4f, orrery_workgroup_size>;
var<workgroup> orrery_doubles: array<f64, orrery_workgroup_size>;

fn orrery_share(value: u32) { orrery_words[orrery_lane] = value; }
fn orrery_share(value: vec2f) { orrery_pairs[orrery_lane] = value; }
fn orrery_share(value: vec4f) { orrery_vectors[orrery_lane] = value; }
fn orrery_share(value: f64) { orrery_doubles[orrery_lane] = value; }

fn orrery_shared(lane: u32, like: u32) -> u32 { return orrery_words[lane]; }
fn orrery_shared(lane: u32, like: vec2f) -> vec2f { return orrery_pairs[lane]; }
fn orrery_shared(lane: u32, like: vec4f) -> vec4f { return orrery_vectors[lane]; }
fn orrery_shared(lane: u32, like: f64) -> f64 { return orrery_doubles[lane]; }

fn orrery_shared_first(like: u32) -> u32 { return workgroupUniformLoad(&orrery_words[0]); }
fn orrery_shared_first(like: vec2f) -> vec2f { return workgroupUniformLoad(&orrery_pairs[0]); }
fn orrery_shared_first(like: vec4f) -> vec4f { return workgroupUniformLoad(&orrery_vectors[0]); }
fn orrery_shared_first(like: f64) -> f64 { return workgroupUniformLoad(&orrery_doubles[0]); }

// ---- The operations

@each(T, f32, vec4f, f64) fn orrery_combine(a: T, b: T, operation: u32) -> T {
    return select(select(a + b, min(a, b), operation == orrery_min), max(a, b), operation == orrery_max);
}

fn orrery_combine(a: u32, b: u32, operation: u32) -> u32 {
    if (operation < orrery_on_words) {
        return bitcast<u32>(orrery_combine(bitcast<f32>(a), bitcast<f32>(b), operation));
    }
    return select(select(a + b, min(a, b), operation == orrery_on_words + orrery_min), max(a, b), operation == orrery_on_words + orrery_max);
}

fn orrery_combine(a: vec2f, b: vec2f, operation: u32) -> vec2f {
    return compensated_merge(a, b);
}

// The value that changes nothing: 0, or an infinity.
@each(T, f32, vec2f, vec4f, f64) fn orrery_neutral(operation: u32, like: T) -> T {
    return T(bitcast<f32>(select(select(0u, 0x7f800000u, operation == orrery_min), 0xff800000u, operation == orrery_max)));
}

fn orrery_neutral(operation: u32, like: u32) -> u32 {
    return select(bitcast<u32>(orrery_neutral(operation, 0.0f)), 0xffffffffu, operation == orrery_on_words + orrery_min);
}

@each(T, u32, vec2f, vec4f, f64) fn orrery_reduce(value: T, operation: u32) -> T {
    orrery_share(select(value, orrery_neutral(operation, value), orrery_idle));
    for (var stride = orrery_first_stride; stride > 0u; stride >>= 1u) {
        workgroupBarrier();
        if (orrery_lane < min(stride, orrery_workgroup_size - stride)) {
            orrery_share(orrery_combine(orrery_shared(orrery_lane, value), orrery_shared(orrery_lane + stride, value), operation));
        }
    }
    return orrery_shared_first(value);
}

// The value that the invocation `distance` lanes earlier passes, or 0.
@each(T, u32, f64) fn orrery_before(value: T, distance: u32) -> T {
    orrery_share(value);
    workgroupBarrier();
    let before = select(T(), orrery_shared(max(orrery_lane, distance) - distance, value), orrery_lane >= distance);
    workgroupBarrier();
    return before;
}

@each(T, u32, f64) fn orrery_prefix(value: T, operation: u32) -> T {
    var inclusive = select(value, T(), orrery_idle);
    for (var stride = 1u; stride < orrery_workgroup_size; stride <<= 1u) {
        inclusive = orrery_combine(orrery_before(inclusive, stride), inclusive, operation);
    }
    return orrery_before(inclusive, 1u);
}

// ---- Each type in terms of those four

fn orrery_over_workgroup(value: f32, operation: u32) -> f32 {
    return bitcast<f32>(orrery_reduce(bitcast<u32>(value), operation));
}

fn orrery_over_workgroup(value: u32, operation: u32) -> u32 {
    return orrery_reduce(value, orrery_on_words + operation);
}

// Flipping the sign bit puts signed numbers in unsigned order.
fn orrery_over_workgroup(value: i32, operation: u32) -> i32 {
    let flip = select(0x80000000u, 0u, operation == orrery_sum);
    return i32(orrery_over_workgroup(u32(value) ^ flip, operation) ^ flip);
}

@each(T, vec4f, f64) fn orrery_over_workgroup(value: T, operation: u32) -> T {
    return orrery_reduce(value, operation);
}

fn orrery_over_workgroup(value: vec3f, operation: u32) -> vec3f {
    return orrery_reduce(value.xyzz, operation).xyz;
}

fn orrery_over_workgroup(value: vec2f, operation: u32) -> vec2f {
    return orrery_reduce(value.xyyy, operation).xy;
}

// ---- For authors

@each(T, f32, vec2f, vec3f, vec4f) fn workgroup_sum(value: T) -> T { return orrery_over_workgroup(value, orrery_sum); }
@each(T, f32, vec2f, vec3f, vec4f) fn workgroup_min(value: T) -> T { return orrery_over_workgroup(value, orrery_min); }
@each(T, f32, vec2f, vec3f, vec4f) fn workgroup_max(value: T) -> T { return orrery_over_workgroup(value, orrery_max); }
@componentwise @each(T, i32, u32, f64) fn workgroup_sum(value: T) -> T { return orrery_over_workgroup(value, orrery_sum); }
@componentwise @each(T, i32, u32, f64) fn workgroup_min(value: T) -> T { return orrery_over_workgroup(value, orrery_min); }
@componentwise @each(T, i32, u32, f64) fn workgroup_max(value: T) -> T { return orrery_over_workgroup(value, orrery_max); }

fn workgroup_sum_compensated(value: vec2f) -> vec2f {
    return orrery_reduce(value, orrery_sum);
}

// The sum over the invocations before this one.
fn workgroup_prefix_sum(value: f32) -> f32 {
    return bitcast<f32>(orrery_prefix(bitcast<u32>(value), orrery_sum));
}

fn workgroup_prefix_sum(value: u32) -> u32 {
    return orrery_prefix(value, orrery_on_words + orrery_sum);
}

fn workgroup_prefix_sum(value: f64) -> f64 {
    return orrery_prefix(value, orrery_sum);
}

fn orrery_all_are_idle() -> bool {
    return workgroup_max(1u) == 0u;
}
