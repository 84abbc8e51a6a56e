trait Boxed: Sized {
    #[allow(dead_code)]
    fn boxed(self) -> Self {
        self
    }
}

impl Boxed for () {}

#[co::coroutine]
fn halve(#[lent] items: &mut [u8]) {
    yield_!();
    if let [only] = items {
        *only += 1;
        return;
    }
    let middle = items.len() / 2;
    yield_!(halve(lend!(&mut items[..middle])).boxed());
    yield_!(halve(lend!(&mut items[middle..])).boxed());
}

#[co::coroutine]
fn entry() {
    let mut items = vec![1, 2, 3];
    yield_!(halve(lend!(&mut items)));
    println!("{items:?}");
}
