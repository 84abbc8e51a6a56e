//! The save format: every name, key and variant that a save holds. `docs/save-format.md` describes it.
//!
//! **Released saves depend on each text, field and variant here.** Add to them, and never change one. A test checks
//! that each is in a fixture. Nothing here refers to the rest of the crate, so no rename there can reach a save.
//!
//! The format also depends on how `value` encodes data, and on the macro's `save_format` module, which hashes the code
//! of a function.

use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroUsize;
use core::time::Duration;

use serde::{Deserialize, Serialize};

/// The format that this release writes. It reads this one and all before it.
pub const VERSION: u64 = 2;

/// The fields of the outermost record. It has one of `coroutine`, `call`, `task` and `scheduler`.
pub mod root {
    pub const FORMAT: &str = "format";
    pub const FUNCTIONS: &str = "functions";
    /// For each function that has a yield inside a block, the blocks around each of its yields. From format 2.
    pub const BLOCKS: &str = "blocks";
    pub const COROUTINE: &str = "coroutine";
    pub const CALL: &str = "call";
    pub const TASK: &str = "task";
    pub const SCHEDULER: &str = "scheduler";
    pub const COROUTINES: &str = "coroutines";
    pub const EVENTS: &str = "events";
    /// A record for each holder of state machines. Each of those has this field too.
    pub const MACHINES: &str = "machines";
}

/// The fields of a state machine, and of what holds some.
#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
pub mod machine {
    pub const HOLDER: &str = "holder";
    pub const NEXT_ID: &str = "next_id";

    pub const BLUEPRINT: &str = "blueprint";
    pub const NAME: &str = "name";
    pub const ID: &str = "id";
    pub const STATE: &str = "state";
    pub const TIME_IN_STATE: &str = "time_in_state";
    pub const DESTROYED: &str = "destroyed";
    /// Its manager has yet to run its last hooks.
    pub const DESTROYING: &str = "destroying";
    pub const GROUP: &str = "group";
    pub const INSIDE: &str = "inside";
    pub const OWNER: &str = "owner";
    pub const STATES: &str = "states";
    pub const BLACKBOARD: &str = "blackboard";
}

/// The fields of a task, and of each coroutine of a scheduler.
pub mod script {
    /// A list of alarms.
    pub const WAIT: &str = "wait";
    /// A run that has begun.
    pub const RUN: &str = "run";
    /// A run that is yet to begin.
    pub const SPAWNED: &str = "spawned";

    // A task alone has these.
    pub const CLOCK: &str = "clock";
    pub const YIELDED: &str = "yielded";
    pub const BEFORE_UPDATE: &str = "before_update";
    pub const MAX_INSTANT_YIELDS: &str = "max_instant_yields";

    // A scheduler's coroutine alone has these.
    pub const ID: &str = "id";
    pub const NAME: &str = "script";
    pub const START: &str = "start";
    pub const GROUP: &str = "group";
    pub const ENDED: &str = "ended";
    pub const PAUSED: &str = "paused";
    /// The call of a registered coroutine.
    pub const CALL: &str = "call";
    /// A list of values for each type in its mailbox.
    pub const MAIL: &str = "mail";
    /// How far it has been fast-forwarded.
    pub const AHEAD: &str = "ahead";
}

/// The fields of one function in progress.
pub mod frame {
    use alloc::format;
    use alloc::string::String;

    pub const FUNCTION: &str = "fn";
    pub const YIELD: &str = "yield";
    pub const LOCALS: &str = "locals";

    /// The name of the second or a later instance of a generic function, if they wait on different things.
    pub fn instance(function: &str, ordinal: usize) -> String {
        format!("{function}#{ordinal}")
    }

    /// Whether `name` is `function`, or an [`instance`] of it.
    pub fn is_instance_of(name: &str, function: &str) -> bool {
        let is_ordinal = |rest: &str| rest.strip_prefix('#').is_some_and(|digits| digits.parse::<usize>().is_ok());
        name.strip_prefix(function).is_some_and(|rest| rest.is_empty() || is_ordinal(rest))
    }
}

/// The names in a frame's `locals` that the user did not write.
pub mod local {
    use alloc::format;
    use alloc::string::String;

    /// An argument whose parameter is a pattern.
    pub const ARGUMENT: &str = "argument";
    /// The iterator or cursor of a `for` loop.
    pub const FOR: &str = "for";
    /// Any other value that has no name, such as an operand.
    pub const TEMPORARY: &str = "temporary";

    /// The second or a later local of one name, counted in order of declaration.
    pub fn repeated(name: &str, ordinal: usize) -> String {
        format!("{name}#{ordinal}")
    }

    /// The name that [`repeated`] was given.
    pub fn without_ordinal(name: &str) -> &str {
        name.split('#').next().unwrap_or(name)
    }
}

/// The fields of a combinator. The parts of a tuple, an array or a `Vec` are named by their index.
pub mod combinator {
    // `all`, `race` and a `timeout` that has begun hold their branches under their key's word. Each branch has these.
    pub const DUE: &str = "due";
    pub const UNSTARTED: &str = "unstarted";
    pub const RUNNING: &str = "running";
    pub const RESULT: &str = "result";

    // `timeout`
    pub const WORK: &str = "work";
    pub const LIMIT: &str = "limit";

    // `finally`
    pub const BODY: &str = "body";
    pub const CLEANUP: &str = "cleanup";
    pub const STARTED: &str = "started";
}

/// The fields of a wait.
pub mod wait {
    /// A plain wait that has not begun, or a custom wait.
    pub const VALUE: &str = "wait";
    pub const CONDITION: &str = "condition";
    pub const JOIN: &str = "join";
    pub const OUTCOME: &str = "outcome";
    pub const TOPIC: &str = "topic";
    pub const EVENT_FROM: &str = "event_from";
    /// An index into the root's `events`.
    pub const PENDING: &str = "pending";
    /// A `wait_until` that waits for false, or a `wait_while` that waits for true.
    pub const NEGATED: &str = "negated";

    // `tween`, in nanoseconds
    pub const LENGTH: &str = "length";
    pub const SINCE: &str = "since";
    pub const REAL_TIME: &str = "real_time";
    pub const CARRY_OVER: &str = "carry_over";
}

/// A key names the type of something that can be yielded, as in `race(wait, game::intro)`.
pub mod key {
    use alloc::format;
    use alloc::string::String;

    /// Every plain wait, so that a patch may swap `Secs` for `Frames`.
    pub const WAIT: &str = "wait";
    pub const JOIN: &str = "join";
    pub const EVENT: &str = "event";
    pub const TOPIC: &str = "topic";
    pub const RECEIVE: &str = "receive";
    pub const WAIT_FOR: &str = "wait_for";
    /// `wait_while` too.
    pub const WAIT_UNTIL: &str = "wait_until";
    pub const TWEEN: &str = "tween";
    pub const CUSTOM: &str = "custom";
    pub const ALL: &str = "all";
    pub const RACE: &str = "race";
    pub const TIMEOUT: &str = "timeout";
    pub const FINALLY: &str = "finally";
    pub const MAP_WORLD: &str = "map_world";

    pub fn call(word: &str, parts: &[String]) -> String {
        format!("{word}({})", tuple(parts))
    }

    pub fn tuple(items: &[String]) -> String {
        items.join(", ")
    }

    pub fn array(item: &str, len: usize) -> String {
        format!("[{item}; {len}]")
    }

    pub fn list(item: &str) -> String {
        format!("[{item}]")
    }

    /// Replaces the name of each of the user's types in a key. `rename` is also given its index among them.
    pub fn rename_types(key: &str, mut rename: impl FnMut(usize, &str) -> String) -> String {
        let (mut renamed, mut count) = (String::new(), 0);
        for piece in key.split_inclusive(['(', ')']) {
            let word = renamed.strip_suffix('(').and_then(|before| before.rsplit(['(', '[', ' ']).next());
            match piece.strip_suffix(')').filter(|_| matches!(word, Some(EVENT | TOPIC | RECEIVE | WAIT_FOR | CUSTOM)))
            {
                Some(name) => {
                    renamed.extend([&*rename(count, name), ")"]);
                    count += 1;
                }
                None => renamed.push_str(piece),
            }
        }
        renamed
    }
}

/// What a key calls an event, mail, a condition or a custom wait whose type has no name in serde.
pub mod kind {
    pub const BOOL: &str = "bool";
    pub const I8: &str = "i8";
    pub const I16: &str = "i16";
    pub const I32: &str = "i32";
    pub const I64: &str = "i64";
    pub const I128: &str = "i128";
    pub const U8: &str = "u8";
    pub const U16: &str = "u16";
    pub const U32: &str = "u32";
    pub const U64: &str = "u64";
    pub const U128: &str = "u128";
    pub const F32: &str = "f32";
    pub const F64: &str = "f64";
    pub const CHAR: &str = "char";
    pub const STR: &str = "str";
    pub const STRING: &str = "string";
    pub const BYTES: &str = "bytes";
    pub const BYTE_BUF: &str = "byte_buf";
    pub const OPTION: &str = "option";
    pub const UNIT: &str = "unit";
    pub const SEQ: &str = "seq";
    pub const TUPLE: &str = "tuple";
    pub const MAP: &str = "map";
    pub const IDENTIFIER: &str = "identifier";
    pub const IGNORED_ANY: &str = "ignored_any";
    pub const ANY: &str = "any";
}

/// In a text format, what JSON would lose goes in a record whose only key is one of these.
pub mod escape {
    pub const PREFIX: char = '$';
    pub const SOME: &str = "$some";
    pub const FLOAT: &str = "$float";
    pub const MAP: &str = "$map";
    pub const INTEGER: &str = "$int";
    pub const REFERENCE: &str = "$ref";
    /// Holds an index into [`PARTS`].
    pub const PART: &str = "$part";
    /// A field of the outermost record, which lists what lay too deep.
    pub const PARTS: &str = "$parts";
}

/// The binary form: its first bytes, and the tag before each value.
pub mod binary {
    pub const MAGIC: &[u8] = b"coro";
    /// Longer text is never shared, which bounds what a short input can expand to.
    pub const MAX_SHARED_TEXT: usize = 64;

    pub const NULL: u8 = 0;
    pub const SOME: u8 = 1;
    pub const FALSE: u8 = 2;
    pub const TRUE: u8 = 3;
    pub const UNSIGNED: u8 = 4;
    pub const NEGATIVE: u8 = 5;
    pub const FLOAT: u8 = 6;
    pub const TEXT: u8 = 7;
    pub const SHARED_TEXT: u8 = 8;
    pub const LIST: u8 = 9;
    pub const MAP: u8 = 10;
    pub const REFERENCE: u8 = 11;
}

/// How the hashes in [`Function::code`] are written.
pub mod hashes {
    /// Comes before the hash of each branch of an `all` or a `race`.
    pub const BRANCH: char = '|';
    /// Lies between the hash of a statement's shape and the hash of its exact tokens.
    pub const EXACT: char = ':';
    /// The same, if the statement holds a string.
    pub const EXACT_WITH_STRING: char = '=';
}

/// The fingerprint of one function, by which a load tells whether it has been patched.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub yields: Vec<Yield>,
    /// The hashes of each segment of the body, separated by spaces.
    pub code: Vec<String>,
    /// The arguments that the body cannot change. While they are kept, a restart can read them from the locals.
    pub constant_arguments: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Yield {
    /// The key of what it waits on.
    pub on: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The Rust name of each type in `on`, unless all are the same as there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    /// The kinds of the blocks around it, outermost first and separated by spaces. It is saved under `root::BLOCKS`.
    #[serde(skip)]
    pub inside: String,
}

/// A coroutine's or a group's id: the tag in the top 16 bits, then 24 of generation and 24 of slot.
pub type Id = u64;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scheduler {
    pub tag: u16,
    pub order: Order,
    pub clock: Clock,
    pub updated_frame: i64,
    pub next_start: u64,
    pub emitted: u64,
    /// Under `ByType`, the scripts in the order each was first started.
    pub types: Vec<String>,
    pub next_ids: Vec<Id>,
    pub groups: Vec<Group>,
    pub next_groups: Vec<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrunk_ids: Option<Shrunk>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrunk_groups: Option<Shrunk>,
}

/// What a shrink has left of the slots that it cut off.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shrunk {
    /// Each id in use that lies in another slot than its own, and the id that stands for that slot.
    pub moved: Vec<(Id, Id)>,
    /// That of a new slot, unless `worn` has its first id.
    pub first_generation: u32,
    pub worn: Vec<Id>,
}

/// The id of something outside the save.
#[derive(Serialize, Deserialize)]
#[serde(rename = "$ref")]
pub struct Reference(pub u64);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub id: Id,
    pub paused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Reference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<GroupClock>,
    /// The name of the state machine that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// What that has yet to act on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goto: Option<Goto>,
}

#[cfg(all(feature = "fsm", target_has_atomic = "ptr"))]
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    Fsm,
    Vec,
    FsmManager,
    Procedures,
}

/// The clock of a group, as of the frame in which its rate last changed.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupClock {
    pub frame: i64,
    pub rate_in_frame: f64,
    /// The scheduler's clock then.
    pub scaled: i64,
    pub reading: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ahead {
    pub frames: i64,
    pub scaled: i64,
    pub real: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Clock {
    pub time: Time,
    pub scale: f32,
    pub carry: f64,
    pub fixed_step: i64,
    pub max_fixed_steps: u32,
    pub unstepped: i64,
}

#[derive(Serialize, Deserialize)]
pub enum Alarm {
    Always,
    Never,
    Frame(i64),
    Scaled(i64),
    Interval(i64),
    Real(i64),
    Fixed,
    EndOfFrame,
}

/// The limit of a `timeout` that has not begun.
#[derive(Serialize, Deserialize)]
pub enum Limit {
    Wait(Wait),
    Span(Duration),
}

// The cursors of `for` loops. `C` is the cursor inside an adaptor, and `R` is one of std's ranges.

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Indices {
    pub front: usize,
    pub back: usize,
    pub current: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offsets {
    pub front: usize,
    pub back: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range<R> {
    pub range: R,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RangeFrom<R> {
    pub endless: R,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RangeInclusive<R> {
    /// `None` once it is exhausted. The attribute makes a missing field an error.
    #[serde(deserialize_with = "Option::deserialize", bound(deserialize = "R: Deserialize<'de>"))]
    pub inclusive: Option<R>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Items<L> {
    pub items: L,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chars {
    pub chars: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rev<C> {
    pub rev: C,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enumerate<C> {
    pub enumerate: C,
    pub next: usize,
    pub current: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepBy<C> {
    pub step_by: C,
    pub step: NonZeroUsize,
    pub gap: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skip<C> {
    pub skip: C,
    pub left: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Take<C> {
    pub take: C,
    pub left: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkipWhile<C> {
    pub skip_while: C,
    pub skipped: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zip<C, D> {
    pub zip: C,
    pub with: D,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chain<C, D> {
    pub chain: C,
    pub with: D,
    pub in_second: Option<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cycle<C> {
    pub cycle: C,
    pub start: C,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flatten<C, L> {
    pub flatten: C,
    pub row: Option<L>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pieces<C> {
    pub pieces: C,
    pub taken: usize,
    pub start: usize,
    pub end: usize,
}

// The public types that have serde's traits. A game may also put these straight into a file of its own, so the names
// of the types and the order of their variants and fields are fixed too.

#[derive(Serialize, Deserialize)]
pub struct Time {
    pub frame: i64,
    pub scaled: i64,
    pub real: i64,
    pub dt: f32,
    pub real_dt: f32,
}

#[derive(Serialize, Deserialize)]
pub enum Wait {
    NextFrame,
    Frames(u32),
    Secs(f32),
    RealSecs(f32),
    Interval(f32),
    FixedUpdate,
    EndOfFrame,
}

#[derive(Serialize, Deserialize)]
pub enum Status {
    Idle,
    Running,
    Paused,
    Stopped,
    Finished,
    Failed,
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Finished,
    Stopped,
    Failed,
    Gone,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    ByStart,
    ByType,
}

#[derive(Serialize, Deserialize)]
pub enum Winner<A, B, C, D, E, F, G, H> {
    First(A),
    Second(B),
    Third(C),
    Fourth(D),
    Fifth(E),
    Sixth(F),
    Seventh(G),
    Eighth(H),
}

#[derive(Serialize, Deserialize)]
pub enum NoBranch {}

#[derive(Serialize, Deserialize)]
pub struct TimedOut;

#[derive(Serialize, Deserialize)]
pub enum Goto {
    Stay,
    State(String),
    Destroy,
}
