struct G<'a>(&'a mut i32);

impl Drop for G<'_> {
    fn drop(&mut self) {
        *self.0 += 1
    }
}

#[co::coroutine]
fn entry() {
    let mut n = 0;
    yield_!();
    let _g = G(&mut n);
    println!("end");
}
