//! The calls that need no world, with their docs, written once for `Handle` and `CoroutineMgr`.
//!
//! Each macro hands one topic's calls to `$forward`, which writes the functions. An entry is:
//!
//! ```text
//! docs
//! name[generics](arguments) -> output = the answer when there is no scheduler;
//! @example { docs that only `CoroutineMgr` shows }
//! ```

macro_rules! control_calls {
    ($forward:ident<$($world:ty),+>) => {
        $forward! {
            /// Starts `call` in the next update pass to begin, and frees the coroutine when it ends.
            ///
            /// None of the script runs in this call, unlike in `execute_once`. Its status is `Running` from now on.
            spawn[C: Script<$($world),+>](call: C) -> CoroutineId = CoroutineId::NONE;
            @example {
                /// ```
                /// use coroutine_runtime::{self as co, CoroutineMgr, Status};
                ///
                /// #[co::coroutine]
                /// fn greet() {
                ///     println!("hello");
                /// }
                ///
                /// let id = CoroutineMgr::spawn(greet());
                /// assert_eq!(CoroutineMgr::status(id), Some(Status::Running)); // nothing is printed yet
                /// CoroutineMgr::tick(0.1); // prints "hello"
                /// assert_eq!(CoroutineMgr::status(id), None);
                /// ```
            }
            /// Freezes a coroutine until [`continue_`](Self::continue_). Its wait keeps the time that it had left.
            ///
            /// The children that it has yielded freeze with it, and coroutines that it has started do not. Returns
            /// `false` if it has no run in progress, or if `pause` has frozen it already.
            pause[](id: CoroutineId) -> bool = false;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
                ///
                /// let id = CoroutineMgr::execute_once(Wait::Secs(1.0));
                /// assert!(CoroutineMgr::pause(id));
                /// CoroutineMgr::tick(60.0);
                /// assert_eq!(CoroutineMgr::status(id), Some(Status::Paused));
                /// ```
            }
            /// Lets a coroutine go on from where [`pause`](Self::pause) froze it. Returns whether there was such a
            /// pause to undo.
            ///
            /// It stays frozen while its group is paused or held. The name has a `_` because `continue` is a keyword.
            continue_[](id: CoroutineId) -> bool = false;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
                ///
                /// let id = CoroutineMgr::register(Wait::Secs(2.0), true);
                /// CoroutineMgr::tick(1.0);
                /// CoroutineMgr::pause(id);
                /// CoroutineMgr::tick(60.0);
                ///
                /// CoroutineMgr::continue_(id); // one second is left
                /// CoroutineMgr::tick(0.5);
                /// assert_eq!(CoroutineMgr::status(id), Some(Status::Running));
                /// CoroutineMgr::tick(0.5);
                /// assert_eq!(CoroutineMgr::status(id), Some(Status::Finished));
                /// ```
            }
            /// Ends a coroutine and the children that it has yielded, and drops their locals and its unread mail.
            /// Returns whether it was running or paused.
            ///
            /// A registered coroutine can be started again, and any other is freed. One that stops itself runs on to
            /// its next yield. Its [`finally`](crate::Call::finally) cleanups do not run in this call, but before any
            /// coroutine next starts or resumes.
            stop[](id: CoroutineId) -> bool = false;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
                ///
                /// let once = CoroutineMgr::execute_once(Wait::Secs(1.0));
                /// let registered = CoroutineMgr::register(Wait::Secs(1.0), true);
                /// CoroutineMgr::stop(once);
                /// CoroutineMgr::stop(registered);
                /// assert_eq!(CoroutineMgr::status(once), None);
                /// assert_eq!(CoroutineMgr::status(registered), Some(Status::Stopped));
                /// ```
            }
            /// [Stops](Self::stop) every coroutine, in the order they were started. Registered ones stay registered.
            stop_all[]() = ();
            /// [Stops](Self::stop) a coroutine and frees it, so that its id names nothing. Returns whether anything
            /// changed.
            unregister[](id: CoroutineId) -> bool = false;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Error, Wait};
                ///
                /// let id = CoroutineMgr::register(Wait::Secs(1.0), true);
                /// CoroutineMgr::unregister(id);
                /// assert_eq!(CoroutineMgr::start(id), Err(Error::UnknownId(id)));
                /// ```
            }
            /// Tells whether a coroutine is running, is paused or has ended. Returns `None` once it has been freed.
            ///
            /// Only a registered coroutine is kept after it ends, so only that kind is ever `Idle`, `Finished`,
            /// `Stopped` or `Failed` between calls. A coroutine that is waiting is `Running`.
            status[](id: CoroutineId) -> Option<Status> = None;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
                ///
                /// let once = CoroutineMgr::execute_once(Wait::NextFrame);
                /// let registered = CoroutineMgr::register(Wait::NextFrame, true);
                /// assert_eq!(CoroutineMgr::status(once), Some(Status::Running));
                /// CoroutineMgr::tick(0.1);
                /// assert_eq!(CoroutineMgr::status(once), None);
                /// assert_eq!(CoroutineMgr::status(registered), Some(Status::Finished));
                /// ```
            }
            /// Returns the id of the coroutine that makes this call, or `None` outside one.
            ///
            /// A yielded child has no id of its own, and gets that of the coroutine that it is part of.
            current[]() -> Option<CoroutineId> = None;
            /// Counts the coroutines, including registered ones that are not running.
            len[]() -> usize = 0;
            /// Tells whether there is no coroutine at all, not even a registered one that has ended.
            is_empty[]() -> bool = true;
            /// Lists every coroutine with its status, its wait and its children, for a debug overlay or a log.
            ///
            /// It runs no script. A function with the `debug` option also shows its locals.
            inspect[]() -> Inspection = Inspection::default();
            @example {
                /// ```
                /// use coroutine_runtime::{self as co, CoroutineMgr, Wait};
                ///
                /// #[co::coroutine(debug)]
                /// fn respawn(lives: u32) {
                ///     yield_!(Wait::Secs(3.0));
                ///     println!("{lives} lives left");
                /// }
                ///
                /// CoroutineMgr::execute_once(respawn(2));
                /// let text = CoroutineMgr::inspect().to_string();
                /// assert!(text.contains("respawn") && text.contains("lives = 2"));
                /// ```
            }
            /// Sets the function that is told when a coroutine panics, returns an `Err` or breaks a rule.
            ///
            /// A [`Failure`] ends that coroutine alone. With no handler, the call that was running it, such as `tick`,
            /// finishes its work and then panics. Catching a panic needs the feature `std` and a target that unwinds.
            on_failure[](handler: impl FnMut(Failure) + 'static) = ();
            @example {
                /// ```
                /// use coroutine_runtime::{self as co, CoroutineMgr};
                ///
                /// #[co::coroutine]
                /// fn open_chest() -> Result<(), &'static str> {
                ///     yield_!();
                ///     Err("no key")
                /// }
                ///
                /// let (sender, failed) = std::sync::mpsc::channel();
                /// CoroutineMgr::on_failure(move |failure| sender.send(failure.name()).unwrap());
                /// CoroutineMgr::execute_once(open_chest());
                /// CoroutineMgr::tick(0.1);
                /// assert_eq!(failed.try_recv(), Ok("open_chest"));
                /// ```
            }
            /// Fails any coroutine that makes `limit` yields in a row without waiting. `None`, the default, is no
            /// limit.
            ///
            /// This catches a loop around a child that returns at once, which would otherwise freeze the game. It
            /// applies from the next pass or start.
            set_max_instant_yields[](limit: Option<u32>) = ();
        }
    };
}

macro_rules! clock_calls {
    ($forward:ident) => {
        $forward! {
            /// Advances the clocks by `dt`, as the first part of a frame. It runs no coroutine.
            ///
            /// This is for an engine that calls `fixed_update`, `update` and `end_of_frame` itself, in place of `tick`.
            /// Returns how many fixed passes are due.
            ///
            /// # Panics
            ///
            /// If `dt` is NaN or infinite, or if this is called from inside a coroutine.
            begin_frame[](dt: impl Seconds) -> u32 = 0;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Wait};
                ///
                /// let id = CoroutineMgr::execute_once(Wait::EndOfFrame);
                /// for _ in 0..CoroutineMgr::begin_frame(1.0 / 60.0) {
                ///     CoroutineMgr::fixed_update();
                /// }
                /// CoroutineMgr::update();
                /// assert!(CoroutineMgr::status(id).is_some()); // draw the frame here
                /// CoroutineMgr::end_of_frame();
                /// assert!(CoroutineMgr::status(id).is_none());
                /// ```
            }
            /// Like [`begin_frame`](Self::begin_frame), for an engine that scales time itself: `dt` advances the game's
            /// clock, and `real_dt` the real one.
            begin_frame_apart[](dt: impl Seconds, real_dt: impl Seconds) -> u32 = 0;
            /// Reads the clocks: the frame's number, its length and the time so far. No group's time scale applies.
            time[]() -> Time = Time::new();
            /// Returns the time scale, which is 1 at first.
            time_scale[]() -> f32 = 1.0;
            /// Slows down or speeds up game time, from the next frame on. At 0.5, `Wait::Secs(1.0)` takes two seconds.
            ///
            /// It scales `Secs`, `Interval`, `dt()` and the fixed passes. Frames and `RealSecs` go on, even at 0.
            ///
            /// # Errors
            ///
            /// If `scale` is negative, NaN or infinite.
            set_time_scale[](scale: f32) -> Result<(), Error> = Err(Error::Dropped);
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Wait};
                ///
                /// let id = CoroutineMgr::execute_once(Wait::Secs(1.0));
                /// CoroutineMgr::set_time_scale(0.5).unwrap();
                /// CoroutineMgr::tick(1.0);
                /// assert!(CoroutineMgr::status(id).is_some());
                /// CoroutineMgr::tick(1.0);
                /// assert!(CoroutineMgr::status(id).is_none());
                /// ```
            }
            /// Sets the game time between two fixed passes, which is 1/50 s at first.
            ///
            /// # Errors
            ///
            /// If `step` is not finite and above zero.
            set_fixed_step[](step: impl Seconds) -> Result<(), Error> = Err(Error::Dropped);
            /// Sets the most fixed passes that one frame runs, which is 16 at first. A longer frame skips the rest.
            set_max_fixed_steps[](steps: u32) = ();
        }
    };
}

macro_rules! message_calls {
    ($forward:ident) => {
        $forward! {
            /// Sends `event` to every coroutine that is now waiting in [`next_event::<E>()`](crate::next_event).
            ///
            /// They hear it in the next update pass to begin. One that is paused then misses it, and an event that
            /// nobody waits for is dropped. For a value that has to arrive, use [`send`](Self::send).
            emit[E: Clone + Send + Sync + 'static](event: E) = ();
            @example {
                /// ```
                /// use coroutine_runtime::{self as co, CoroutineMgr};
                ///
                /// #[derive(Clone)]
                /// struct Alarm;
                ///
                /// #[co::coroutine]
                /// fn guard() {
                ///     yield_!(co::next_event::<Alarm>());
                ///     println!("who goes there?");
                /// }
                ///
                /// let id = CoroutineMgr::execute_once(guard());
                /// CoroutineMgr::emit(Alarm);
                /// CoroutineMgr::tick(0.1);
                /// assert_eq!(CoroutineMgr::status(id), None);
                /// ```
            }
            /// Puts `value` in the mailbox of a coroutine, or a clone of it in that of each member of a group.
            ///
            /// It stays there until the coroutine yields [`receive`](crate::receive), or its run ends.
            ///
            /// # Errors
            ///
            /// If the coroutine has ended, the group has been removed, or a mailbox is
            /// [full](Self::set_mailbox_limit). The members of a group that have room still get the value.
            send[T: Clone + Send + Sync + 'static](to: impl Into<Recipient>, value: T) -> Result<(), Error>
                = Err(Error::Dropped);
            /// Counts the unread values in the mailbox of a coroutine.
            mailbox_len[](id: CoroutineId) -> usize = 0;
            /// Sets how many values each mailbox holds before [`send`](Self::send) refuses, which is 1,024 at first.
            set_mailbox_limit[](limit: usize) = ();
        }
    };
}

macro_rules! group_calls {
    ($forward:ident<$($world:ty),+>) => {
        $forward! {
            /// Makes an empty group, so that several coroutines can be paused, slowed or stopped together.
            ///
            /// It lasts until [`remove_group`](Self::remove_group).
            new_group[]() -> Group = Group::NONE;
            @example {
                /// ```
                /// use coroutine_runtime::{CoroutineMgr, Status, Wait};
                ///
                /// let enemies = CoroutineMgr::new_group();
                /// let orc = CoroutineMgr::spawn_in(enemies, Wait::Secs(1.0));
                /// CoroutineMgr::pause_group(enemies);
                /// assert_eq!(CoroutineMgr::status(orc), Some(Status::Paused));
                /// CoroutineMgr::remove_group(enemies);
                /// assert_eq!(CoroutineMgr::status(orc), None);
                /// ```
            }
            /// Makes an empty group inside `parent`. Returns [`Group::NONE`] if `parent` has been removed.
            ///
            /// Stopping, removing, pausing, holding or sending to `parent` reaches it too, and their time scales
            /// multiply.
            new_group_in[](parent: Group) -> Group = Group::NONE;
            /// Like [`spawn`](Self::spawn), as a member of `group`.
            ///
            /// If the group has been removed, the script never runs, and this returns [`CoroutineId::NONE`].
            spawn_in[C: Script<$($world),+>](group: Group, call: C) -> CoroutineId = CoroutineId::NONE;
            /// Returns the group that a coroutine was started in, if any.
            group_of[](id: CoroutineId) -> Option<Group> = None;
            /// Returns the group that `group` was made in, if any.
            parent_of[](group: Group) -> Option<Group> = None;
            /// Counts the coroutines in `group` and in the groups inside it.
            group_len[](group: Group) -> usize = 0;
            /// [Stops](Self::stop) every member, and keeps the group. Returns whether any was running or paused.
            stop_group[](group: Group) -> bool = false;
            /// Stops and frees every member, then frees the group and those inside it. Returns whether it existed.
            remove_group[](group: Group) -> bool = false;
            /// Freezes every member until [`continue_group`](Self::continue_group). Returns whether anything changed.
            pause_group[](group: Group) -> bool = false;
            /// Undoes [`pause_group`](Self::pause_group). Returns whether anything changed.
            ///
            /// A member stays frozen if it has a pause of its own, or if the group is held.
            continue_group[](group: Group) -> bool = false;
            /// Freezes every member until a matching [`release_group`](Self::release_group). Returns whether the group
            /// exists.
            ///
            /// Holds are counted and pauses are not, so with two stuns at once, the first to end frees nobody.
            hold_group[](group: Group) -> bool = false;
            /// Undoes one [`hold_group`](Self::hold_group). Returns whether there was one to undo.
            release_group[](group: Group) -> bool = false;
            /// Counts the holds on `group` itself, without those on the groups around it.
            group_holds[](group: Group) -> u32 = 0;
            /// Slows down or speeds up the members of `group`, from the next frame on. Waits in progress follow.
            ///
            /// It multiplies with the scales of the groups around it, and with the
            /// [scheduler's](Self::set_time_scale). Frames, real time and the number of fixed passes are not scaled.
            ///
            /// # Errors
            ///
            /// If `scale` is negative, NaN or infinite, or the group has been removed.
            set_group_time_scale[](group: Group, scale: f32) -> Result<(), Error> = Err(Error::Dropped);
            /// Returns the time scale of `group` itself, which is 1 at first, or `None` if it has been removed.
            group_time_scale[](group: Group) -> Option<f32> = None;
            /// Reads the clocks of `group`, for code outside its scripts that has to keep their pace.
            ///
            /// They go on while the group is paused or held. Returns `None` if it has been removed.
            group_time[](group: Group) -> Option<Time> = None;
        }
    };
}

macro_rules! rollback_calls {
    ($forward:ident<$($world:ty),+>) => {
        $forward! {
            /// Copies every coroutine and the clocks, for [`restore`](Self::restore) to go back to.
            ///
            /// The game's own state is not in the copy, so copy that too.
            ///
            /// # Errors
            ///
            /// If a coroutine lacks the `clone` option, or if this is called from inside one.
            snapshot[]() -> Result<Snapshot<$($world),+>, Error> = Err(Error::Dropped);
            @example {
                /// ```
                /// use coroutine_runtime::{self as co, CoroutineMgr, Status, Wait};
                ///
                /// #[co::coroutine(clone)]
                /// fn fuse() {
                ///     yield_!(Wait::Secs(1.0));
                /// }
                ///
                /// let id = CoroutineMgr::execute_once(fuse());
                /// let lit = CoroutineMgr::snapshot().unwrap();
                /// CoroutineMgr::tick(1.0);
                /// assert_eq!(CoroutineMgr::status(id), None);
                /// CoroutineMgr::restore(&lit).unwrap();
                /// assert_eq!(CoroutineMgr::status(id), Some(Status::Running));
                /// ```
            }
            /// Like [`snapshot`](Self::snapshot), but overwrites an old one, and reuses its memory if it has no clone.
            ///
            /// # Errors
            ///
            /// As for `snapshot`. The old one is then untouched.
            snapshot_into[](snapshot: &mut Snapshot<$($world),+>) -> Result<(), Error> = Err(Error::Dropped);
            /// Replaces every coroutine, and the clocks, with those in `snapshot`, which can be used again.
            ///
            /// The present coroutines are dropped, and their `finally` cleanups do not run.
            ///
            /// # Errors
            ///
            /// If this is called from inside a coroutine, or if the snapshot is of a scheduler that does not fit this
            /// one, as [`Scheduler::restore`] describes.
            ///
            /// # Panics
            ///
            /// If the `Clone` of a coroutine's local panics. The scheduler is then empty.
            restore[](snapshot: &Snapshot<$($world),+>) -> Result<(), Error> = Err(Error::Dropped);
            /// Wraps the id of a coroutine or a group in a [`Claim`], which is safe to keep across a restore or a load.
            ///
            /// Those hand ids out again, so a bare id may afterwards name another coroutine. Claim a coroutine when you
            /// start it, since a snapshot from before its first claim counts as not holding it.
            claim[T: Copy + Into<Recipient>](id: T) -> Claim<T> = Claim { id, birth: Claim::NONE.birth };
            /// Returns the id in a [`Claim`], or `None` if that very coroutine or group is no longer there.
            resolve[T: Copy + Into<Recipient>](claim: Claim<T>) -> Option<T> = None;
        }
    };
}

macro_rules! memory_calls {
    ($forward:ident<$($world:ty),+>) => {
        $forward! {
            /// Makes room for `count` more coroutines of the same type as `like`, so that starting them allocates
            /// nothing. `like` is not run.
            ///
            /// # Panics
            ///
            /// If that would make more than 16,777,215 coroutines.
            reserve[C: Script<$($world),+>](like: &C, count: usize) = ();
            /// Gives back the memory that a past peak took, and any that was [reserved](Self::reserve).
            ///
            /// Coroutines keep their ids. The ids that come next do change, so the peers of a network game have to call
            /// this in the same frame.
            ///
            /// # Panics
            ///
            /// If it is called from inside a coroutine.
            shrink_to_fit[]() = ();
        }
    };
}

pub(in crate::scheduler) use {clock_calls, control_calls, group_calls, memory_calls, message_calls, rollback_calls};
