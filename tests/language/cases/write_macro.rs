use std::fmt::Write;

#[co::coroutine]
fn entry() {
    let mut s = String::new();
    write!(s, "{}", yield_!(slow(1))).unwrap();
    writeln!(&mut s, "{}{}", traced(2), yield_!(slow(3))).unwrap();
    print!("{s}");
    assert!(traced(true), "{}", yield_!(slow(1)));
    debug_assert_eq!(yield_!(slow(1)), 1, "{s}");
    assert_ne!(s, yield_!(slow("x")));
}
