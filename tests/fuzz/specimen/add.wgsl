@compute @workgroup_size(1)
fn main() {
    Result.sum += Params.rate * orrery.dt;
    Result.hits += 1u;
    Result.centre = vec3f(Params.spot, Params.on + Params.mode);
}
