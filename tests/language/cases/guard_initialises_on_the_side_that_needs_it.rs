#[co::coroutine]
fn entry() {
    for k in 0..4 {
        let (passed, failed);
        match Some(k) {
            Some(0) => println!("zero"),
            Some(n) if n < 3 && { passed = n; yield_!(slow(n == 1)) } => {
                yield_!();
                println!("{passed} {n}");
            }
            _ => println!("other"),
        }
        match k {
            n if !(n > 1 || { failed = n; yield_!(slow(n == 1)) }) => println!("{failed}"),
            _ => yield_!(),
        }
    }
}
