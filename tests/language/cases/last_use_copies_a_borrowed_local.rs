fn sum(row: [u8; 8]) -> u8 {
    row.iter().sum()
}

#[co::coroutine]
fn entry() {
    let (first, second) = (traced(1), traced(2));
    let lanes = [first; 8];
    let rows = [second; 8];
    let mut cells = [3; 8];
    yield_!();
    yield_!();
    println!("{:?} {}", lanes, sum(lanes));
    let head = rows.first();
    let total = sum(rows);
    println!("{head:?} {total}");
    yield_!();
    cells[0] = 1;
    if let Some(cell) = cells.last() {
        let total = sum(cells);
        yield_!(slow(total + cell));
    }
}
