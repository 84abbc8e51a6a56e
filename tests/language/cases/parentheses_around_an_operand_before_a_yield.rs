#[co::coroutine]
fn say(#[lent] line: &str) {
    yield_!();
    println!("{line}");
}

#[co::coroutine]
fn entry() {
    let (a, b, list) = (traced(2_i32), 3, [4, 5]);
    println!("{}", (a + b).max(yield_!(slow(4))));
    println!("{}", (a + b) * yield_!(slow(4)));
    println!("{}", (a as usize..4).nth(yield_!(slow(1))).unwrap());
    println!("{}", (&list)[yield_!(slow(1))]);
    println!("{}", (if a > b { list } else { [6, 7] })[yield_!(slow(1))]);
    println!("{}", -(a + b) + yield_!(slow(1)));
    println!("{}", (|n: i32| n + 1)(yield_!(slow(1))));
    println!("{}", (a < b) == yield_!(slow(true)));
    println!("{}", (Vec2 { x: 1.0, y: 2.0 }).x.max(yield_!(slow(0.5))));
    println!("{}", (yield_!(slow(1_i32)) + a).max(yield_!(slow(4))));
    yield_!(say(lend!(&(String::from("a") + "b"))));
    yield_!(say(lend!(&(String::from("c") + "d")[1..])));
}
