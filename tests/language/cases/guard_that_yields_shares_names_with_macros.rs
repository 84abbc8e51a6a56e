macro_rules! say {
    ($($text:tt)*) => { println!($($text)*) };
}

#[co::coroutine]
fn entry() {
    for n in 0..3 {
        match Some(n + 10) {
            Some(12) => say!("{n}"),
            Some(n) if { say!("{n}"); yield_!(slow(n == 10)) } && n > 0 => {
                say!("{n}");
                yield_!();
                say!("{n} {}", n);
            }
            _ => say!("{n}"),
        }
    }
}
