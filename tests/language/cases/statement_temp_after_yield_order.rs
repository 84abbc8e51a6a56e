struct T(Noisy);

impl T {
    fn n(&self) -> usize {
        self.0.0.len()
    }
}

#[co::coroutine]
fn entry() {
    let n = yield_!(slow(T(Noisy("a")))).n() + T(Noisy("b")).n() + traced(1);
    println!("{n}");
}
