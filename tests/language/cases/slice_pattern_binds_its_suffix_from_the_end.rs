fn five() -> [Noisy; 5] {
    ["1", "2", "3", "4", "5"].map(Noisy)
}

#[co::coroutine]
fn argument([_a, _rest @ .., _y, _z]: [Noisy; 5]) {
    yield_!();
}

#[co::coroutine]
fn entry() {
    let [_a, _rest @ .., _x, _y, _z] = five();
    yield_!(argument(five()));
    for (_first, [_rest @ .., _y, _z]) in [(Noisy("first"), five())] {
        yield_!();
    }
}
