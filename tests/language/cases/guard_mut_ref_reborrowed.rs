fn f(_: &mut i32) {}

#[co::coroutine]
fn entry() {
    let mut x = 1;
    let _r = &mut x;
    f(_r);
    yield_!();
    println!("{x}");
}
