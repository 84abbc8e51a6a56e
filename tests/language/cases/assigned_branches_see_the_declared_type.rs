use std::fmt::Debug;
#[co::coroutine]
fn entry() {
    let mut state: Box<dyn Debug> = Box::new(0);
    println!("{state:?}");
    state = if traced(true) {
        yield_!();
        Box::new(1u8)
    } else {
        Box::new("x")
    };
    println!("{state:?}");
}
