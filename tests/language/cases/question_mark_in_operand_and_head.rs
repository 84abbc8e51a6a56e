#[co::coroutine]
fn f(o: Option<i32>) -> Option<i32> {
    let mut t = 0;
    for i in 0..o? {
        t += o? * yield_!(slow(Some(i)))?;
    }
    while yield_!(slow(o))? > t {
        t += 5;
    }
    Some(t)
}

#[co::coroutine]
fn entry() {
    println!("{:?} {:?}", yield_!(f(Some(2))), yield_!(f(None)));
}
