#[derive(Clone, Copy)]
struct Spec {
    name: &'static str,
    pair: &'static (u8, u8),
    list: &'static [u8],
}

impl Spec {
    fn first(&self) -> &'static str {
        self.name
    }

    fn get_mut(&mut self) -> u8 {
        self.pair.0
    }
}

#[co::coroutine]
fn say(line: &'static str) {
    yield_!();
    println!("{line}");
}

#[co::coroutine]
fn call(action: impl FnOnce() -> usize) {
    yield_!();
    println!("{}", action());
}

fn pause_for(names: &[&str]) -> Wait {
    Wait::Frames(names.len().min(1) as u32)
}

#[co::coroutine]
fn entry() {
    let mut spec = Spec { name: "bat", pair: &(1, 2), list: &[3, 4] };
    let (names, specs, title, owned) = (vec!["a", "b"], [spec], "sir", String::from("own"));
    let (own_method, through_field, number) = (spec.first(), spec.list.first(), spec.get_mut());
    let (copied, mapped) = (names.iter().copied().next(), specs.iter().map(|spec| spec.name).collect::<Vec<_>>());
    let (trimmed, letter, count) = (title.trim(), owned.chars().next(), owned.split('w').count());
    let coerced: &'static str = &names[1];
    let Some(&picked) = names.first() else { return };
    let length = || title.len();
    yield_!(pause_for(&names));
    yield_!(say(&names[0]));
    yield_!(say(&title));
    yield_!(say(spec.first()));
    for name in &names {
        yield_!(say(name));
    }
    for doubled in [1, 2].map(|n| n * number) {
        yield_!();
        println!("{doubled}");
    }
    yield_!(call(|| owned.into_bytes().len()));
    println!("{own_method} {through_field:?} {copied:?} {mapped:?} {trimmed} {letter:?} {count} {coerced} {picked}");
    println!("{}", length());
}
