#[co::coroutine]
fn entry() {
    for hit in [Ok(1), Err(2)] {
        match hit {
            Ok(n) | Err(n) if yield_!(slow(n)) > 1 => println!("hard {n}"),
            _ => println!("soft"),
        }
    }
}
