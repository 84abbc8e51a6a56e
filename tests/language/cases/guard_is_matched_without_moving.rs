#[co::coroutine]
fn entry() {
    let _g = Some(Noisy("g"));
    yield_!();
    if let Some(_) = _g {
        println!("some");
    }
    yield_!();
    match _g {
        Some(ref n) => n.touch(),
        None => {}
    }
    yield_!();
}
