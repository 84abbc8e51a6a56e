struct Squad {
    name: String,
    units: Vec<i32>,
}

#[co::coroutine]
fn drill(squad: &mut Squad) {
    let name = &squad.name;
    for unit in &mut squad.units {
        yield_!();
        *unit += 1;
        println!("{name} {unit}");
    }
}

#[co::coroutine]
fn entry() {
    yield_!(drill(Box::leak(Box::new(Squad { name: "a".into(), units: vec![1, 2] }))));
    let mut rows = vec![1, 2, 3];
    for row in &mut rows {
        yield_!();
        if *row == 2 {
            rows.clear();
            break;
        }
    }
}
