macro_rules! script {
    ($item:item $block:block $($statement:stmt),*) => {
        #[co::coroutine]
        fn entry() {
            $item
            $block
            if traced(true) $block else $block
            'once: loop { $block break 'once }
            { $($statement yield_!();)* }
            $($statement)*
        }
    };
}

script! {
    fn greet() { println!("hello") }
    { let _inner = Noisy("inner"); yield_!(); greet(); }
    let first = Noisy("first"), yield_!(), first.touch(), drop(first), let _last = Noisy("last")
}
