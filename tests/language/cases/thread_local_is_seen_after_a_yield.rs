#[co::coroutine]
fn entry() {
    thread_local! {
        static COUNT: std::cell::Cell<u8> = const { std::cell::Cell::new(0) };
    }
    std::thread_local!(static NAME: &'static str = "name");
    COUNT.set(1);
    yield_!();
    NAME.with(|name| println!("{} {name}", COUNT.get()));
}
