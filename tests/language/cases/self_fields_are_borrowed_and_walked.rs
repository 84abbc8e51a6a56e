struct P {
    pts: Vec<i32>,
    n: i32,
}

#[co::coroutines]
impl P {
    #[coroutine]
    fn own(mut self) -> Self {
        for p in &self.pts {
            yield_!();
            self.n += p;
        }
        let n = &mut self.n;
        yield_!();
        *n += 1;
        self
    }
    #[coroutine]
    fn lent(&mut self) {
        for p in &mut self.pts {
            yield_!();
            *p += self.n;
        }
        for p in self.pts.iter() {
            yield_!();
            println!("{p}");
        }
    }
}

#[co::coroutine]
fn entry() {
    let p = yield_!(P { pts: vec![1, 2], n: 0 }.own());
    yield_!(Box::leak(Box::new(p)).lent());
}
