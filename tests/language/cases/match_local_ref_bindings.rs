#[co::coroutine]
fn entry() {
    let o = Some(String::from("a"));
    match &o {
        Some(s) => {
            println!("{s}");
            yield_!();
        }
        None => {}
    }
    match o {
        Some(s) => {
            yield_!();
            println!("{s}");
        }
        None => {
            yield_!();
        }
    }
}
