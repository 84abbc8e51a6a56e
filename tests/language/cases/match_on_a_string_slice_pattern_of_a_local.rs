#[co::coroutine]
fn entry() {
    let cmd = String::from("go north");
    match cmd.split_once(' ') {
        Some(("go", dir)) => {
            let dir = dir.to_owned();
            yield_!();
            println!("{dir} {cmd}");
        }
        _ => {}
    }
}
