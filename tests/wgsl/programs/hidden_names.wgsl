// out: 99 3 7 0 5
fn add(cell: ptr<function, i32>, value: i32) { *cell += value; }

fn last_of_row() -> i32 {
    const N = 3;
    var row: Row;
    out[1] = N;
    for (var i = 0; i < 100 * params.one; i++) { row[i] = i; }
    return row[99 * params.one] + row[2] - 2;
}
alias Row = array<i32, N>;

fn main() {
    out[0] = last_of_row();
    var cells: array<i32, 3>;
    const k = 0;
    let first = &cells[k];
    {
        const k = 1;
        add(first, 7);
        add(&cells[k + 1], 5);
    }
    out[2] = cells[0];
    out[3] = cells[1];
    out[4] = cells[2];
}
