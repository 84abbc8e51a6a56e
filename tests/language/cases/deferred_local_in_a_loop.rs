#[co::coroutine]
fn entry() {
    for i in 0..2 {
        let x;
        if i == 0 {
            yield_!();
            x = 1;
        } else {
            x = 2;
            yield_!();
        }
        let y;
        loop {
            yield_!();
            if traced(true) {
                y = x;
                break;
            }
        }
        yield_!();
        println!("{x} {y}");
    }
}
