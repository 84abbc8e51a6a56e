#[co::coroutine]
fn entry() {
    let _x = 'a: {
        let _b = Noisy("b");
        let _c = loop {
            let _d = Noisy("d");
            yield_!();
            if traced(true) {
                break 'a Noisy("v");
            }
            break Noisy("c");
        };
        Noisy("w")
    };
    yield_!();
}
