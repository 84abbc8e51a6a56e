fn apply(f: impl Fn(u32) -> u32, n: u32) -> u32 {
    f(n)
}

#[co::coroutine]
fn entry() {
    let fixed = 3;
    let mut changing = 4;
    println!("{}", apply(move |n| n.max(fixed), yield_!(slow(fixed))));
    let result = apply(
        move |n| {
            println!("{changing}");
            n.max(changing)
        },
        {
            changing += 5;
            yield_!(slow(1))
        },
    );
    let _first = Noisy("first");
    let _second = Noisy("second");
    apply(
        move |n| {
            _first.touch();
            n.pow(2)
        },
        yield_!(slow(1)),
    );
    println!("{result} {changing}");
}
