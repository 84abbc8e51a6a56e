// Added to the prelude of the random bodies. All that they do shows in what these print.

thread_local! {
    static DICE: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
    static FUEL: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
    static SERIAL: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

/// Makes the coming run repeatable.
pub fn reset(seed: u32) {
    DICE.set(seed);
    FUEL.set(12);
    SERIAL.set(0);
}

pub fn coin() -> bool {
    DICE.set(DICE.get().wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    DICE.get() >> 31 == 0
}

/// Whether a loop goes round again. In the end none does.
pub fn again() -> bool {
    FUEL.set(FUEL.get().saturating_sub(1));
    FUEL.get() > 0 && (coin() || coin())
}

pub fn see(n: u32) -> u32 {
    println!("see {n}");
    n % 100
}

pub fn maybe(n: u32) -> Option<u32> {
    (coin() || coin()).then_some(n)
}

pub fn check(n: u32) -> Result<u32, u32> {
    if coin() || coin() || coin() { Ok(n) } else { Err(n) }
}

pub fn eat<T>(_value: T) -> u32 {
    see(0)
}

pub fn eat_both<A, B>(_first: A, n: u32, _second: B) -> u32 {
    see(n)
}

pub fn apply(function: impl FnOnce(u32) -> u32, n: u32) -> u32 {
    function(n)
}

pub struct Point {
    pub x: u32,
    pub y: u32,
}

/// Logs its drop, which must come exactly where plain Rust has it.
pub struct Guard(&'static str, u32);

impl Guard {
    pub fn new() -> Self {
        Self::of_kind("guard")
    }

    fn of_kind(kind: &'static str) -> Self {
        SERIAL.set(SERIAL.get() + 1);
        println!("new {kind} {}", SERIAL.get());
        Self(kind, SERIAL.get())
    }

    pub fn id(&self) -> u32 {
        self.1
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        println!("drop {} {}", self.0, self.1);
    }
}

/// Logs its drop too, but lives in ordinary locals, and so may be released early.
pub struct Item(Guard);

impl Item {
    pub fn new() -> Self {
        Self(Guard::of_kind("item"))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn consume(self) -> u32 {
        self.id()
    }
}
