// Each changes the float whose bits `place` holds, and returns the float before. The front end copies a function for
// each place that it is pointed at, so these serve workgroup memory too.

fn orrery_atomic_combine(place: ptr<storage, atomic<u32>, read_write>, value: f32, operation: u32) -> f32 {
    var seen = atomicLoad(place);
    loop {
        let before = bitcast<f32>(seen);
        // A minimum or maximum that changes nothing needs no write. A NaN is never one.
        let is_better = select(value > before, value < before, operation == orrery_min) | (is_nan(before) & !is_nan(value));
        if (operation != orrery_sum && !is_better) {
            break;
        }
        let attempt = atomicCompareExchangeWeak(place, seen, bitcast<u32>(select(value, before + value, operation == orrery_sum)));
        if (attempt.exchanged) {
            break;
        }
        seen = attempt.old_value;
    }
    return bitcast<f32>(seen);
}

fn atomic_add_f32(place: ptr<storage, atomic<u32>, read_write>, value: f32) -> f32 {
    return orrery_atomic_combine(place, value, orrery_sum);
}

fn atomic_min_f32(place: ptr<storage, atomic<u32>, read_write>, value: f32) -> f32 {
    return orrery_atomic_combine(place, value, orrery_min);
}

fn atomic_max_f32(place: ptr<storage, atomic<u32>, read_write>, value: f32) -> f32 {
    return orrery_atomic_combine(place, value, orrery_max);
}
