#[co::coroutine]
fn entry() {
    let name = String::from("ab");
    let s = name.as_str();
    let mut i = 0;
    loop {
        i += s.len();
        if i > 3 {
            yield_!();
            break;
        }
    }
}
