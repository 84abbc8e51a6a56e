enum E {
    A(Noisy),
    B,
}

#[co::coroutine]
fn entry() {
    for e in [E::A(Noisy("a")), E::B] {
        yield_!();
        match e {
            E::A(n) => {
                yield_!();
                n.touch();
            }
            E::B => {
                yield_!();
            }
        }
        yield_!();
    }
}
