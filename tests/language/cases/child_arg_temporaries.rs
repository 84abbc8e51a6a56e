#[co::coroutine]
fn entry() {
    let s = String::from("abc");
    let n = yield_!(slow(s.to_uppercase().len()));
    println!("{n} {s}");
}
