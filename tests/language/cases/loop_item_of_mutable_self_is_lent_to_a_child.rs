struct Unit {
    hp: i32,
}
struct Squad {
    units: Vec<Unit>,
}
#[co::coroutines]
impl Unit {
    #[coroutine]
    fn act(&mut self) {
        yield_!();
        self.hp -= 1;
        println!("{}", self.hp);
    }
}
#[co::coroutines]
impl Squad {
    #[coroutine]
    fn turn(&mut self) {
        for u in &mut self.units {
            yield_!(u.act());
        }
    }
}
#[co::coroutine]
fn entry() {
    yield_!(Box::leak(Box::new(Squad { units: vec![Unit { hp: 2 }] })).turn());
}
