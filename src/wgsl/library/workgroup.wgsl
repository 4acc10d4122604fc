// Reductions over a workgroup of any size. Every invocation must make the call, and each gets the result.
// Values combine in a fixed order, so a float result repeats exactly.

var<workgroup> orrery_words: array<u32, orrery_workgroup_size>;
var<workgroup> orrery_vectors: array<vec4f, orrery_workgroup_size>;
var<workgroup> orrery_pairs: array<vec2f, orrery_workgroup_size>;

// The largest power of two below the workgroup's size.
const orrery_first_stride = (1u << firstLeadingBit(2u * orrery_workgroup_size - 1u)) >> 1u;

// WGSL has no generics. An operation is always a constant, so the driver keeps only its own case.
const orrery_sum = 0u;
const orrery_min = 1u;
const orrery_max = 2u;
const orrery_sum_u32 = 3u;
const orrery_min_u32 = 4u;
const orrery_max_u32 = 5u;

fn orrery_combine_vectors(a: vec4f, b: vec4f, operation: u32) -> vec4f {
    return select(select(a + b, min(a, b), operation == orrery_min), max(a, b), operation == orrery_max);
}

fn orrery_combine_words(a: u32, b: u32, operation: u32) -> u32 {
    if (operation < orrery_sum_u32) {
        return bitcast<u32>(orrery_combine_vectors(vec4f(bitcast<f32>(a)), vec4f(bitcast<f32>(b)), operation).x);
    }
    return select(select(a + b, min(a, b), operation == orrery_min_u32), max(a, b), operation == orrery_max_u32);
}

fn orrery_has_partner(stride: u32) -> bool {
    return orrery_lane < min(stride, orrery_workgroup_size - stride);
}

fn orrery_reduce_words(value: u32, operation: u32) -> u32 {
    orrery_words[orrery_lane] = value;
    for (var stride = orrery_first_stride; stride > 0u; stride >>= 1u) {
        workgroupBarrier();
        if (orrery_has_partner(stride)) {
            let partner = orrery_words[orrery_lane + stride];
            orrery_words[orrery_lane] = orrery_combine_words(orrery_words[orrery_lane], partner, operation);
        }
    }
    return workgroupUniformLoad(&orrery_words[0]);
}

fn orrery_reduce_vectors(value: vec4f, operation: u32) -> vec4f {
    orrery_vectors[orrery_lane] = value;
    for (var stride = orrery_first_stride; stride > 0u; stride >>= 1u) {
        workgroupBarrier();
        if (orrery_has_partner(stride)) {
            let partner = orrery_vectors[orrery_lane + stride];
            orrery_vectors[orrery_lane] = orrery_combine_vectors(orrery_vectors[orrery_lane], partner, operation);
        }
    }
    return workgroupUniformLoad(&orrery_vectors[0]);
}

fn workgroup_sum_compensated(value: vec2f) -> vec2f {
    orrery_pairs[orrery_lane] = value;
    for (var stride = orrery_first_stride; stride > 0u; stride >>= 1u) {
        workgroupBarrier();
        if (orrery_has_partner(stride)) {
            let partner = orrery_pairs[orrery_lane + stride];
            orrery_pairs[orrery_lane] = compensated_merge(orrery_pairs[orrery_lane], partner);
        }
    }
    return workgroupUniformLoad(&orrery_pairs[0]);
}

fn orrery_prefix(value: u32, operation: u32) -> u32 {
    var inclusive = value;
    for (var stride = 1u; stride < orrery_workgroup_size; stride <<= 1u) {
        inclusive = orrery_combine_words(orrery_word_before(inclusive, stride), inclusive, operation);
    }
    return orrery_word_before(inclusive, 1u);
}

// The value that the invocation `distance` lanes earlier passes, or 0.
fn orrery_word_before(value: u32, distance: u32) -> u32 {
    orrery_words[orrery_lane] = value;
    workgroupBarrier();
    let before = select(0u, orrery_words[max(orrery_lane, distance) - distance], orrery_lane >= distance);
    workgroupBarrier();
    return before;
}

// The sum over the invocations before this one.
fn workgroup_prefix_sum(value: f32) -> f32 {
    return bitcast<f32>(orrery_prefix(bitcast<u32>(value), orrery_sum));
}

fn workgroup_prefix_sum(value: u32) -> u32 {
    return orrery_prefix(value, orrery_sum_u32);
}

fn workgroup_sum(value: f32) -> f32 {
    return bitcast<f32>(orrery_reduce_words(bitcast<u32>(value), orrery_sum));
}

fn workgroup_min(value: f32) -> f32 {
    return bitcast<f32>(orrery_reduce_words(bitcast<u32>(value), orrery_min));
}

fn workgroup_max(value: f32) -> f32 {
    return bitcast<f32>(orrery_reduce_words(bitcast<u32>(value), orrery_max));
}

fn workgroup_sum(value: u32) -> u32 {
    return orrery_reduce_words(value, orrery_sum_u32);
}

fn workgroup_min(value: u32) -> u32 {
    return orrery_reduce_words(value, orrery_min_u32);
}

fn workgroup_max(value: u32) -> u32 {
    return orrery_reduce_words(value, orrery_max_u32);
}

fn workgroup_sum(value: i32) -> i32 {
    return i32(workgroup_sum(u32(value)));
}

// Flipping the sign bit puts signed numbers in unsigned order.
fn workgroup_min(value: i32) -> i32 {
    return i32(workgroup_min(u32(value) ^ 0x80000000u) ^ 0x80000000u);
}

fn workgroup_max(value: i32) -> i32 {
    return i32(workgroup_max(u32(value) ^ 0x80000000u) ^ 0x80000000u);
}

fn workgroup_sum(value: vec4f) -> vec4f {
    return orrery_reduce_vectors(value, orrery_sum);
}

fn workgroup_min(value: vec4f) -> vec4f {
    return orrery_reduce_vectors(value, orrery_min);
}

fn workgroup_max(value: vec4f) -> vec4f {
    return orrery_reduce_vectors(value, orrery_max);
}

fn workgroup_sum(value: vec3f) -> vec3f {
    return workgroup_sum(value.xyzz).xyz;
}

fn workgroup_sum(value: vec2f) -> vec2f {
    return workgroup_sum(value.xyyy).xy;
}

fn workgroup_min(value: vec3f) -> vec3f {
    return workgroup_min(value.xyzz).xyz;
}

fn workgroup_min(value: vec2f) -> vec2f {
    return workgroup_min(value.xyyy).xy;
}

fn workgroup_max(value: vec3f) -> vec3f {
    return workgroup_max(value.xyzz).xyz;
}

fn workgroup_max(value: vec2f) -> vec2f {
    return workgroup_max(value.xyyy).xy;
}
