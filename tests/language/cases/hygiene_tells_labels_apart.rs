macro_rules! script {
    ($callers:lifetime) => {
        #[co::coroutine]
        fn entry() {
            $callers: for row in 0..2 {
                'turn: for column in 0..3 {
                    yield_!();
                    println!("{row} {column}");
                    match column {
                        0 => continue 'turn,
                        _ => break $callers,
                    }
                }
            }
        }
    };
}

script!('turn);
