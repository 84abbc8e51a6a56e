struct A(i32);

impl std::ops::AddAssign<i32> for A {
    fn add_assign(&mut self, r: i32) {
        self.0 += r
    }
}

#[co::coroutine]
fn entry() {
    let mut v = [A(0)];
    v[0] += yield_!(slow(1));
    println!("{}", v[0].0);
}
