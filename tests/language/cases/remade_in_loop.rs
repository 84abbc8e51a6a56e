#[co::coroutine]
fn entry() {
    let mut n = 0;
    for _ in 0..2 {
        let r = &mut n;
        for _ in 0..2 {
            yield_!();
            *r += 1;
        }
    }
    println!("{n}");
}
