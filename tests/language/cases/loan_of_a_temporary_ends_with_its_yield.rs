#[co::coroutine]
fn poke(#[lent] first: &Noisy, _owned: Noisy, #[lent] second: &Noisy) -> u8 {
    yield_!();
    first.touch();
    second.touch();
    1
}

#[co::coroutine]
fn say(#[lent] line: &str) {
    yield_!();
    println!("{line}");
}

fn pair() -> (Noisy, Noisy) {
    (Noisy("left"), Noisy("right"))
}

#[co::coroutine]
fn entry() {
    let _outer = Noisy("outer");
    let mut words = vec![String::from("one"), String::from("two")];
    for round in 0..2 {
        let got = yield_!(poke(lend!(&Noisy("a")), Noisy("b"), lend!(&pair().1)));
        println!("after {round} {got}");
        yield_!(say(lend!(&words[0].to_uppercase()[1..])));
        yield_!(say(lend!(words.pop().unwrap().as_str())));
    }
    yield_!(say(lend!(format!("{}!", traced(1)).as_str())));
    yield_!(say(lend!(&format!("{}", yield_!(slow(4))))));
    yield_!(poke(lend!(&_outer), yield_!(slow(Noisy("c"))), lend!(&Noisy("d"))));
}
