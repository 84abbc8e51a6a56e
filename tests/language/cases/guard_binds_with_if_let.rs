// since: 1.95
#[co::coroutine]
fn entry() {
    yield_!(more());
    for k in 0..4 {
        match (k, Noisy("outer")) {
            (0, _outer) if let Some(_inner) = yield_!(slow(Some(Noisy("inner")))) => {
                yield_!();
                println!("first");
            }
            (n, _outer) if let Some(m) = Some(n * 2) && yield_!(slow(m > 4)) && let Some(_g) = Some(Noisy("g")) => {
                yield_!();
                println!("{m} {n}");
            }
            (n, _outer) if let 1 = n && let Some(mut m) = Some(n + 1) => {
                yield_!();
                m += 1;
                println!("plain guard {m}");
            }
            _ => println!("other"),
        }
    }
}

#[co::coroutine]
fn more() {
    struct Slot {
        name: String,
        count: u32,
    }
    let slots = vec![Some(Slot { name: "a".into(), count: 1 }), Some(Slot { name: "b".into(), count: 0 }), None];
    let count = 9;
    for slot in slots {
        let total = match slot {
            None if count == 0 => count,
            Some(Slot { mut name, count }) if let Some(less) = yield_!(slow(count.checked_sub(1))) => {
                name.push('!');
                yield_!();
                println!("{name}");
                less + count
            }
            _ => count,
        };
        println!("{total}");
    }
}
