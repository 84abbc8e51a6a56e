#[co::coroutine]
fn touch(#[lent] noisy: &Noisy, #[lent] table: &mut [u8; 64]) {
    let _own = Noisy("own");
    yield_!();
    noisy.touch();
    table[1] += 1;
}

#[co::coroutine]
fn entry() {
    let mut table = [0; 64];
    let _first = Noisy("first");
    let _first = Noisy("second");
    let _last = Noisy("last");
    for round in 0..3 {
        yield_!(touch(lend!(&_first), lend!(&mut table)));
        if round == 1 {
            continue;
        }
        yield_!();
    }
    yield_!(touch(lend!(&_last), lend!(&mut table)));
    if table[1] > 2 {
        drop(_last);
    }
    yield_!();
    println!("{}", table[1]);
}
