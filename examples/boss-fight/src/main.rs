//! A small bullet-pattern game. The scripts are in `boss.rs`, and rewinding and saving in `fight.rs`.

mod arena;
mod boss;
mod draw;
mod fight;
mod flow;
mod headless;
mod window;

use std::env;
use std::process::ExitCode;

const USAGE: &str = "usage: boss-fight [--save FILE | --headless]
  --save FILE   where F5 and F9 keep the quick-save (default: boss-fight.save.json)
  --headless    play a scripted run with no window, and check its rewinds and loads";

fn main() -> ExitCode {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let result = match &args[..] {
        [] => window::run("boss-fight.save.json".into()),
        [flag, path] if flag == "--save" => window::run(path.into()),
        [flag] if flag == "--headless" => headless::run(),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("cannot understand {args:?}\n{USAGE}").into()),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
