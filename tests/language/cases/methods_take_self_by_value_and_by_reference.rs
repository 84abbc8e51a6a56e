struct Door(u32);

static GATE: Door = Door(7);

#[co::coroutines]
impl Door {
    const STEP: u32 = 2;

    #[coroutine]
    fn build() -> Self {
        yield_!();
        Self(Self::STEP)
    }

    #[coroutine]
    fn widen(mut self) -> Self {
        yield_!();
        self.0 += Self::STEP;
        self
    }

    #[coroutine]
    fn creak(&self) {
        yield_!();
        println!("creak {}", self.0);
    }
}

#[co::coroutine]
fn entry() {
    let door = yield_!(Door::build());
    let door = yield_!(door.widen());
    yield_!(GATE.creak());
    println!("{}", door.0);
}
