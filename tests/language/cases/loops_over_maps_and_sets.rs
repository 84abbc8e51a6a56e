use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[co::coroutine]
fn entry() {
    let mut prices = HashMap::from([(1, 10), (2, 20), (3, 30)]);
    let mut total = 0;
    for (id, price) in &mut prices {
        yield_!();
        *price += id;
    }
    for price in prices.values().filter(|price| **price > 11) {
        yield_!();
        total += price;
    }
    let seen: HashSet<i32> = prices.keys().copied().collect();
    for id in &seen {
        yield_!();
        total += prices[id];
    }
    println!("{total}");

    let mut zones = BTreeMap::from([("cave", BTreeSet::from([1, 2])), ("lake", BTreeSet::from([3]))]);
    for (name, rooms) in &zones {
        for room in rooms {
            yield_!();
            println!("{name} {room}");
        }
    }
    for (_name, rooms) in zones.iter_mut().rev().take(1) {
        yield_!();
        rooms.insert(4);
    }
    for name in zones.keys() {
        let rooms = &zones[name];
        yield_!();
        println!("{rooms:?}");
    }
}
