#[co::coroutine]
fn entry() {
    for x in &[1, 2] {
        yield_!();
        println!("{x}");
    }
    for x in [3, 4].iter() {
        yield_!();
        println!("{x}");
    }
    for x in &vec![5] {
        yield_!();
        println!("{x}");
    }
    for x in [6; 2].iter_mut() {
        yield_!();
        *x += 1;
        println!("{x}");
    }
    // A borrow of constants outlives the loop.
    let mut best = &0;
    for x in [1, 5, 2].iter() {
        best = best.max(x);
        yield_!();
    }
    println!("{best}");
}
