#[co::coroutine]
fn entry() {
    let mut g = vec![vec![1, 2], vec![3]];
    for row in &mut g {
        for c in row.iter_mut() {
            yield_!();
            *c += 1;
        }
    }
    for row in &g {
        for c in row.iter() {
            yield_!();
            println!("{c}");
        }
    }
}
