#[co::coroutine]
fn check(a: bool, b: bool) {
    let (both, neither, negated);
    if a && ({ both = 1; yield_!(slow(b)) } || traced(false)) {
        println!("{both}");
    }
    if a || { neither = 2; yield_!(slow(b)) } {
        yield_!();
    } else {
        println!("{neither}");
    }
    if let Some(n) = Some(3)
        && !(a || !{ negated = n; yield_!(slow(b)) })
    {
        yield_!();
        println!("{negated}");
    }
    let first;
    if let Some(n) = traced({ first = 4; a.then_some(5) })
        && b
    {
        yield_!(slow(n));
    } else {
        println!("{first}");
    }
}

#[co::coroutine]
fn entry() {
    for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
        yield_!(check(a, b));
    }
    let mut name = String::from("consumed");
    let mut turns = name.into_bytes().len() - 6;
    while turns > 0 && { name = turns.to_string(); yield_!(slow(true)) } {
        yield_!();
        turns -= name.len();
    }
}
