struct S<T>(T);

#[co::coroutines]
impl<T: std::fmt::Debug + Clone> S<T> {
    #[coroutine]
    fn a<U: Into<T>>(self, u: U) -> Self {
        yield_!();
        println!("{:?}", self.0);
        Self(u.into())
    }
    #[coroutine]
    fn b(self: Box<Self>) -> T {
        yield_!();
        self.0.clone()
    }
    #[coroutine]
    fn c(&mut self) -> &T {
        yield_!();
        &self.0
    }
}

#[co::coroutine]
fn entry() {
    let s = yield_!(S(1i64).a(2i32));
    println!("{}", yield_!(Box::new(s).b()));
    println!("{}", yield_!(Box::leak(Box::new(S(1))).c()));
}
