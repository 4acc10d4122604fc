@compute @workgroup_size(1)
fn main() {
    Sum[0] = Sum[0] * 31u + Params.note;
    Sum[1] += 1u;
}
