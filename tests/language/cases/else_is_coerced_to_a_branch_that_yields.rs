#[co::coroutine]
fn entry() {
    static NAME: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| "bob".into());
    let who = if traced(true) {
        yield_!();
        "nobody"
    } else {
        &*NAME
    };
    println!("{who}");
}
