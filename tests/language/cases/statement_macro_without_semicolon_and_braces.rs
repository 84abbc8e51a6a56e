macro_rules! say { ($($t:tt)*) => { println!($($t)*); } }

#[co::coroutine]
fn entry() {
    let n = 1;
    yield_!();
    say! { "{n}" }
    yield_! {}
    say!("{}", n);
    yield_![];
    say!("{n}");
}
