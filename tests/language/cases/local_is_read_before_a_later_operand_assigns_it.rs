fn one(_: i32) -> i32 {
    1
}

fn two(_: i32) -> i32 {
    2
}

#[co::coroutine]
fn entry() {
    let mut n = 1_i32;
    let larger = n.max({
        n = 9;
        yield_!(slow(2))
    });
    let is_less = n < {
        n -= 9;
        yield_!(slow(2))
    };
    let mut pick: fn(i32) -> i32 = one;
    let picked = pick({
        pick = two;
        yield_!(slow(0))
    });
    println!("{larger} {is_less} {n} {picked} {}", pick(0));
}
