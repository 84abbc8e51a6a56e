#[co::coroutine]
fn entry() {
    let s = String::from("a b");
    let n = s.len().pow(yield_!(slow(2)));
    let t = s.clone().replace(yield_!(slow("a")), "c");
    println!("{n} {t}");
}
