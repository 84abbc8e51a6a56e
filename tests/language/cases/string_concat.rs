#[co::coroutine]
fn entry() {
    let s = String::from("a");
    let t = s + &yield_!(slow(String::from("b"))) + yield_!(slow("c"));
    let mut u = t.clone();
    u += yield_!(slow("d"));
    println!("{t} {u}");
}
