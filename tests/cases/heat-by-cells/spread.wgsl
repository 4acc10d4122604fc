fn main(cell: vec2i) {
    var flow = 0.0;
    for (var side = -1; side <= 1; side += 2) {
        flow += TBefore[cell + vec2i(side, 0)] + TBefore[cell + vec2i(0, side)] - 2.0 * TBefore[cell];
    }
    T[cell] = TBefore[cell] + Params.rate * flow;
}
