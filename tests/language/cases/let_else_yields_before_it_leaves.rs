#[co::coroutine]
fn open(key: Option<u32>) -> u32 {
    let door = Noisy("door");
    let Some(key) = key else {
        yield_!();
        door.touch();
        return 0;
    };
    door.touch();
    key
}

#[co::coroutine]
fn entry() {
    for key in [Some(1), None] {
        println!("{}", yield_!(open(key)));
    }
}
