#[co::coroutine]
fn entry() {
    let names = vec!["ab"];
    match names.len().checked_sub(1) {
        Some(last)
            if {
                let extra;
                if last == 0 {
                    extra = traced(1);
                    yield_!();
                } else {
                    extra = 2;
                }
                extra > last
            } =>
        {
            println!("passed")
        }
        _ => println!("failed"),
    }
}
