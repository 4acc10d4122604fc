// Adds to the float whose bits `place` holds, and returns the float before. The front end copies a function for each
// place that it is pointed at, so this serves workgroup memory too.
fn atomic_add_f32(place: ptr<storage, atomic<u32>, read_write>, value: f32) -> f32 {
    var seen = atomicLoad(place);
    loop {
        let attempt = atomicCompareExchangeWeak(place, seen, bitcast<u32>(bitcast<f32>(seen) + value));
        if (attempt.exchanged) {
            break;
        }
        seen = attempt.old_value;
    }
    return bitcast<f32>(seen);
}
