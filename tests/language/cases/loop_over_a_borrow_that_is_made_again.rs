#[co::coroutine]
fn entry() {
    let mut grid = vec![vec![1, 2], vec![3]];
    for row in &mut grid {
        for cell in row {
            yield_!();
            *cell += 1;
        }
    }
    let rows = &grid;
    for row in rows {
        for cell in row {
            yield_!();
            println!("{cell}");
        }
    }
}
