@compute @workgroup_size(1)
fn main() {
    Crumbs[Result.crumbs % 8u] = Params.spot;
    Result.crumbs += 1u;
}
