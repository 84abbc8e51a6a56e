struct Npc {
    name: String,
}
#[co::coroutines]
impl Npc {
    #[coroutine]
    fn speak(&self, s: &str) {
        yield_!();
        println!("{s}");
    }
    #[coroutine]
    fn greet(&self) {
        let name = &self.name;
        yield_!(self.speak(name));
        println!("{name}");
    }
}
#[co::coroutine]
fn entry() {
    let n: &'static Npc = Box::leak(Box::new(Npc { name: "a".into() }));
    yield_!(n.greet());
}
