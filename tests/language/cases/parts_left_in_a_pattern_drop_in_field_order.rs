type Three = (Noisy, Noisy, Noisy);

struct Gear {
    sword: Noisy,
    #[allow(dead_code)]
    shield: Noisy,
}

fn three() -> Three {
    (Noisy("1"), Noisy("2"), Noisy("3"))
}

fn five() -> [Noisy; 5] {
    ["1", "2", "3", "4", "5"].map(Noisy)
}

fn gear() -> Gear {
    Gear { sword: Noisy("sword"), shield: Noisy("shield") }
}

#[co::coroutine]
fn only_refs((ref first, _, ref mut last): Three, _after: Noisy) {
    first.touch();
    *last = Noisy("new");
    yield_!();
}

#[co::coroutine]
fn with_a_move((ref first, _, _last): Three, (ref a, _b, ref c): Three, ref whole: Noisy) {
    [first, a, c, whole].into_iter().for_each(Noisy::touch);
    yield_!();
}

#[co::coroutine]
fn with_no_yield((_a, _, _): Three) -> [Three; 1] {
    [three()]
}

#[co::coroutine]
fn nested((_a, (ref b, _, ref c), _): (Noisy, Three, Noisy)) {
    b.touch();
    c.touch();
    yield_!();
}

#[co::coroutine]
fn rest_alone((.., _): Three) {
    yield_!();
}

#[co::coroutine]
fn rest_and_move((_a, .., _): (Noisy, Noisy, Noisy, Noisy)) {
    yield_!();
}

#[co::coroutine]
fn arrays([_a, .., _, _e]: [Noisy; 5], [ref front @ .., _, _z]: [Noisy; 5]) {
    front[0].touch();
}

#[co::coroutine]
fn structs((Gear { sword, .. }, _, mut last): (Gear, Noisy, Noisy)) {
    last.0 = "last";
    sword.touch();
    last.touch();
}

#[co::coroutine]
fn borrowed((_, second, ..): &Three) {
    yield_!();
    second.touch();
}

#[co::coroutine]
fn entry() {
    yield_!(only_refs(three(), Noisy("after")));
    yield_!(with_a_move(three(), three(), Noisy("whole")));
    yield_!(nested((Noisy("a"), three(), Noisy("z"))));
    yield_!(rest_alone(three()));
    yield_!(rest_and_move((Noisy("a"), Noisy("b"), Noisy("c"), Noisy("d"))));
    yield_!(arrays(five(), five()));
    yield_!(structs((gear(), Noisy("boots"), Noisy("hat"))));
    yield_!(borrowed(Box::leak(Box::new(three()))));
    for (_a, _, _) in yield_!(with_no_yield(three())) {}
    for (ref first, _, ref last) in [three(), three()] {
        first.touch();
        last.touch();
        yield_!();
    }
}
