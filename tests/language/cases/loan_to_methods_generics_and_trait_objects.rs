use std::fmt::Debug;

struct Gun {
    ammo: u32,
}

#[co::coroutines]
impl Gun {
    #[coroutine]
    fn fire(#[lent] &mut self, shots: u32) {
        for _ in 0..shots {
            yield_!(Self::click(lend!(self)));
            self.ammo -= 1;
        }
    }

    #[coroutine]
    fn click(#[lent] &self) {
        yield_!();
        println!("click at {}", self.ammo);
    }

    #[coroutine]
    fn empty_into(self, #[lent] pouch: &mut u32) {
        yield_!();
        *pouch += self.ammo;
    }
}

#[co::coroutine]
fn fill<T: Default>(#[lent] list: &mut Vec<T>) {
    yield_!();
    list.push(T::default());
}

#[co::coroutine]
fn print(#[lent] a: &dyn Debug, #[lent] b: &(impl Debug + ?Sized), #[lent] names: &mut Vec<&str>) {
    yield_!();
    names.push("more");
    println!("{a:?} {b:?} {names:?}");
}

#[co::coroutine]
fn repeat(#[lent] action: &mut dyn FnMut(u8), #[lent] shown: &(dyn Debug + Send)) {
    yield_!();
    action(2);
    println!("{shown:?}");
}

#[co::coroutine]
fn heal(#[lent] party: &mut Vec<Enemy>) {
    yield_!();
    party.push(World::sample().enemies.remove(0));
}

#[co::coroutine]
fn entry() {
    let (mut gun, mut pouch, mut list, mut names) = (Gun { ammo: 5 }, 1, Vec::new(), vec!["first"]);
    yield_!(Gun::fire(lend!(&mut gun), 2));
    yield_!(gun.empty_into(lend!(&mut pouch)));
    yield_!(fill::<u8>(lend!(&mut list)));
    yield_!(fill(lend!(&mut list)));
    yield_!(print(lend!(&list), lend!("text"), lend!(&mut names)));
    let mut total = 0;
    yield_!(repeat(lend!(&mut move |by| { total += by; println!("{total}") }), lend!(&pouch)));
    // Only the loan tells what this holds.
    let mut party = Vec::new();
    yield_!(heal(lend!(&mut party)));
    println!("{} {}", party[0].name.len(), pouch.pow(2));
}
