#[co::coroutine]
fn entry() {
    let bytes = [1_u8; 99];
    let view = &bytes;
    yield_!();
    println!("{} {}", view[0], traced(view.len()));
    println!("{:?} {}", &view[..1], std::convert::identity(bytes)[1]);

    let words = [2_u8; 99];
    let view = &words;
    yield_!();
    let copy_of_view = view;
    let copy = words;
    println!("{} {}", copy_of_view[0], copy[0]);
}
