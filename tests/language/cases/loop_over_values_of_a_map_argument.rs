use std::collections::{BTreeMap, BTreeSet};

#[co::coroutine]
fn visit(zones: &BTreeMap<u32, BTreeSet<u32>>) {
    for (zone, rooms) in zones.iter() {
        for room in rooms {
            yield_!();
            println!("{zone} {room}");
        }
    }
}

#[co::coroutine]
fn entry() {
    yield_!(visit(Box::leak(Box::new([(1, [2, 3].into())].into()))));
}
