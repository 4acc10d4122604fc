// Half a drift, the heat bath, and half a drift: with the kick, the BAOAB scheme for Langevin's equation.
fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= ATOMS) { return; }
    var atom = Atoms[id.x];
    let kept = exp(-Params.friction * DT);
    let velocity = kept * atom.velocity + sqrt(max(1.0 - kept * kept, 0.0) * Params.temperature) * random_normal3();
    atom.place = wrap(atom.place + 0.5 * DT * (atom.velocity + velocity), box());
    atom.velocity = velocity;
    Atoms[id.x] = atom;

    // Join the front of the cell's list. Links count from 1, and 0 ends a list.
    Links[id.x + 1] = Link(atom.place, atomicExchange(&Heads[cell_index(cell_of(atom.place))], id.x + 1));
}
