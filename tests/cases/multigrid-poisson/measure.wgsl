@compute @workgroup_size(1)
fn main() {
    Result = Check(U0[16], 0);
    for (var i = 1u; i < 32; i++) { Result.residual = max(Result.residual, abs(residual(i))); }
}
