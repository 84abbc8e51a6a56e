macro_rules! eat {
    ($e:expr) => {
        drop($e)
    };
}

#[co::coroutine]
fn entry() {
    let _g = Noisy("g");
    yield_!();
    eat!(_g);
    println!("end");
}
