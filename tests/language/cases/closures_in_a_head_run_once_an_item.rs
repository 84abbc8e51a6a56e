// since: 1.95
struct Rules {
    least: i32,
    title: String,
}

fn double(n: &i32) -> i32 {
    traced(n * 2)
}

#[co::coroutine]
fn entry() {
    let rolls = vec![3, 1, 4, 1, 5, 9];
    let rules = Rules { least: 2, title: "roll".into() };
    for roll in
        rolls.iter().filter(move |roll| traced(**roll) > rules.least).skip(traced(1)).inspect(|n| println!("saw {n}"))
    {
        yield_!();
        yield_!();
        println!("{} {roll}", rules.title);
    }
    let (mut calls, label) = (0, Noisy("label"));
    for text in rolls.iter().take(2).map(move |roll| {
        calls += 1;
        format!("{label:?} {calls} {roll}")
    }) {
        yield_!();
        println!("{text}");
    }
    for n in rolls.iter().map(double).step_by(2).rev() {
        yield_!();
        println!("{n}");
    }
    let is_odd = |n: &&i32| traced(**n) % 2 == 1;
    for n in rolls.iter().skip_while(is_odd).take_while(|n| traced(**n) < 9) {
        yield_!();
        println!("{n}");
    }
    for sum in rolls.iter().scan(traced(0), |sum, n| {
        *sum += n;
        (*sum < 9).then_some(*sum)
    }) {
        yield_!();
        println!("{sum}");
    }
    for limit in &rolls[..2] {
        for n in rolls.iter().filter_map(move |n| (n < limit).then(|| traced(n + limit))).flat_map(|n| [n, -n]) {
            yield_!();
            println!("{limit} {n}");
        }
    }
    for _ in rolls[4..].iter().map(|_| Noisy("made")) {
        yield_!();
        println!("inside");
    }
    for (a, b) in rolls.iter().map(double).zip(rolls[4..].iter().map(double)).rev() {
        yield_!();
        println!("{a} {b}");
    }
    for (a, b) in rolls.iter().map(double).zip(0..2) {
        yield_!();
        println!("{a} {b}");
    }
}
