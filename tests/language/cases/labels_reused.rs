#[co::coroutine]
fn entry() {
    'a: for i in 0..2 {
        yield_!();
        'b: loop {
            yield_!();
            break 'b;
        }
        'b: for j in 0..2 {
            if j == i {
                continue 'a;
            }
            yield_!();
            if j > 5 {
                break 'b;
            }
        }
    }
}
