use std::collections::BTreeMap;

#[co::coroutine]
fn say(#[lent] line: &str) {
    yield_!();
    println!("{line}");
}

#[co::coroutine]
fn hurt(#[lent] hp: &mut i32, #[lent] by: &i32) {
    yield_!();
    *hp -= *by;
}

#[co::coroutine]
fn hurt_all(#[lent] party: &mut [Enemy]) {
    for (turn, enemy) in party.iter_mut().enumerate().skip(1) {
        yield_!(hurt(lend!(&mut enemy.hp), lend!(&(turn as i32))));
        yield_!(say(lend!(&enemy.name)));
    }
}

#[co::coroutine]
fn show_each<T: std::fmt::Debug>(items: Vec<T>) {
    for item in items.chunks(2) {
        yield_!(say(lend!(&format!("{item:?}"))));
        yield_!(lent_hold(lend!(&item[0]), 0));
    }
}

/// Its `keys` is no view of it.
struct Bag(Vec<String>);

impl Bag {
    fn keys(self) -> std::vec::IntoIter<String> {
        self.0.into_iter()
    }

    fn iter(&self) -> std::vec::IntoIter<String> {
        self.0.clone().into_iter()
    }
}

enum Order {
    Shout(String),
    Hit { hp: i32, by: i32 },
}

#[co::coroutine]
fn entry(#[world] world: &mut World) {
    let mut party = world.enemies.clone();
    for enemy in &mut party {
        yield_!(hurt(lend!(&mut enemy.hp), &1));
    }
    for (Enemy { hp, .. }, by) in party.iter_mut().zip(&[1, 2]) {
        yield_!(hurt(lend!(hp), lend!(by)));
    }
    yield_!(hurt_all(lend!(&mut party)));
    yield_!(hurt_all(lend!(&mut world.enemies)));
    for name in party.iter().map(|enemy| enemy.name.to_uppercase()) {
        yield_!(say(lend!(&name)));
    }
    for word in format!("{} left", party[0].hp).split_whitespace() {
        yield_!(say(lend!(word)));
    }
    let names = BTreeMap::from([(1, String::from("one"))]);
    for name in names.values() {
        yield_!(say(lend!(name)));
    }
    let bag = Bag(vec![String::from("key")]);
    for key in bag.iter() {
        yield_!(say(lend!(&key)));
    }
    for key in bag.keys() {
        yield_!(say(lend!(&key)));
    }
    let constants: &'static [&'static str] = &["a", "b"];
    for constant in constants.iter().take(1) {
        yield_!(say(lend!(constant)));
    }
    let mut orders = [Order::Shout(String::from("go")), Order::Hit { hp: 5, by: 2 }];
    for at in 0..2 {
        match &mut orders[at] {
            Order::Shout(line) => yield_!(say(lend!(line))),
            Order::Hit { hp, by } => {
                yield_!(hurt(lend!(hp), lend!(by)));
                println!("{hp}");
            }
        }
    }
    let last = &party[traced(1)];
    yield_!(say(lend!(&last.name)));
    yield_!(show_each(vec![1, 2, 3]));
}
