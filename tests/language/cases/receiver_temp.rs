struct B(Noisy);

impl B {
    fn m(&self, n: i32) -> i32 {
        self.0.touch();
        n
    }
    fn mm(&mut self, n: i32) -> i32 {
        n
    }
}

#[co::coroutine]
fn entry() {
    let a = B(Noisy("a")).m(yield_!(slow(1))) + traced(2);
    let b = B(Noisy("b")).mm(yield_!(slow(1)));
    println!("{a} {b}");
}
