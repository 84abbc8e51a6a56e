#[co::coroutine]
fn entry() {
    let v = vec![1, 2, 3];
    let n = v.clone().into_iter().nth(yield_!(slow(1)));
    let k = (0..9).nth(yield_!(slow(2)));
    println!("{n:?} {k:?} {v:?}");
}
