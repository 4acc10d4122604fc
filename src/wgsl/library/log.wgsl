// Writes the records of `print` and `assert`. lower/log.h has the layout.

// Starts a record in the region from `start` up to `end`, whose words in use are counted at `counter`.
// Returns where its values go, or 0 if there is no room.
fn orrery_log_claim(counter: u32, start: u32, end: u32, words: u32, site: u32) -> u32 {
    const dropped = 2u;
    let last = end - start - words;
    // Looking before claiming keeps the count from ever wrapping round.
    var claimed = atomicLoad(&orrery_records[counter]);
    if (claimed <= last) {
        claimed = atomicAdd(&orrery_records[counter], words);
    }
    if (claimed > last) {
        atomicAdd(&orrery_records[dropped], 1u);
        return 0u;
    }
    let after_x = orrery_log_value(orrery_log_value(start + claimed, site), orrery_place.x);
    return orrery_log_value(orrery_log_value(after_x, orrery_place.y), orrery_place.z);
}

// Each returns where the next value goes.
@each(T, bool, i32, u32) fn orrery_log_value(at: u32, value: T) -> u32 {
    atomicStore(&orrery_records[at], u32(value));
    return at + 1u;
}

@each(T, f16, f32) fn orrery_log_value(at: u32, value: T) -> u32 {
    return orrery_log_value(at, bitcast<u32>(f32(value)));
}

fn orrery_log_value(at: u32, value: f64) -> u32 {
    let bits = bitcast<u64>(value);
    return orrery_log_value(orrery_log_value(at, u32(bits)), u32(bits >> 32u));
}
