//! From a save to a scheduler: read, check, and only then replace.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use super::registry::{CALL, Insert, Listed, RUN, SPAWNED};
use super::store::busy;
use super::{Incoming, Ledger, Outdated, Recovery, Registry};
use crate::save::{Error, ErrorKind, Reader, Save, check_clock};
use crate::scheduler::book::{Book, Entry, Flags, Origin, State, U24, Wakeup};
use crate::scheduler::id::{Key, LIMIT};
use crate::scheduler::{CoroutineId, Group, Outcome, Scheduler};
use crate::time::Alarm;

/// One coroutine, read and not yet in the scheduler.
struct Loaded<'r, W> {
    id: CoroutineId,
    serial: u64,
    group: Option<Group>,
    ended: Option<Outcome>,
    paused: bool,
    /// Present if it had a run.
    wait: Option<Vec<Alarm>>,
    script: Option<&'r dyn Listed<W>>,
    call: Option<Insert<W>>,
    run: Option<Insert<W>>,
    /// Its own among those of [`Incoming`].
    joins: Range<usize>,
    listeners: Range<usize>,
    outdated: Option<Outdated>,
    restart: Option<Insert<W>>,
}

impl<W> Scheduler<W> {
    /// Replaces every coroutine, and the clocks, with those in `save`.
    ///
    /// The present coroutines are dropped as [`restore`](Self::restore) drops them, with no `finally` cleanup. No
    /// script runs until the next pass.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, newer, outdated or from a scheduler with another tag, if it holds a script that is
    /// not in `registry` or that [`require_clone`](crate::SchedulerBuilder::require_clone) refuses, or if this is
    /// called from inside a coroutine. The scheduler is then as it was.
    pub fn load(&self, save: &Save, registry: &Registry<W>) -> Result<(), Error> {
        self.load_with(save, registry, |_| Recovery::Fail).map(drop)
    }

    /// Like [`load`](Self::load), but asks `choose` about each coroutine that is outdated or not in `registry`.
    ///
    /// Returns those that were restarted or skipped, in start order.
    ///
    /// # Errors
    ///
    /// As `load`, except for the coroutines that `choose` recovers.
    pub fn load_with(
        &self,
        save: &Save,
        registry: &Registry<W>,
        mut choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        if self.is_busy() {
            return Err(busy());
        }
        let (ledger, mut coroutines, signals) = save.read("scheduler", |root| read(root, registry))?;
        check(&ledger, &coroutines, &signals)?;
        let (saved, own) = (ledger.tag, self.book().tag);
        if saved != own {
            let detail = format!("its ids have the tag {saved}, and this scheduler's have the tag {own}");
            return Err(Error::new(ErrorKind::WrongTag, detail));
        }
        let recovered = coroutines.iter_mut().filter_map(|coroutine| coroutine.recover(&mut choose).transpose());
        let recovered = recovered.collect::<Result<_, _>>()?;
        if self.core.require_clone {
            require_clone(&coroutines)?;
        }
        self.replace_contents(|| self.fill(&ledger, coroutines, signals, registry)).map_err(|_| busy())?;
        Ok(recovered)
    }

    fn fill(&self, ledger: &Ledger, mut coroutines: Vec<Loaded<'_, W>>, signals: Incoming, registry: &Registry<W>) {
        let (pools, channels) = (&self.core.pools, &self.core.shared.channels);
        let mut book = open_book(ledger, coroutines.len());
        for script in ledger.types.iter().filter_map(|name| registry.get(name)) {
            book.ensure_ranked(script.pool(pools));
        }
        for coroutine in &mut coroutines {
            let slot = coroutine.id.0.slot();
            // One with no script is freed below, before anything asks for its pool.
            let pool = coroutine.script.map_or(0, |script| script.pool(pools));
            coroutine.enter(&mut book, pool);
            if let Some(insert) = coroutine.call.take() {
                book.register(slot, insert(pools));
            }
            if let Some(insert) = coroutine.run.take() {
                book.resume_loaded(slot, U24::new(insert(pools)));
            }
            for &(target, outcome) in &signals.joins[coroutine.joins.clone()] {
                book.rejoin(slot, target.0.slot(), outcome);
            }
            for channel in &signals.listeners[coroutine.listeners.clone()] {
                book.listen(slot, channel(channels));
            }
        }
        // Last, so that their waiters are there to be told.
        for skipped in coroutines.iter().filter(|coroutine| coroutine.outdated.is_some()) {
            book.end_run(skipped.id.0.slot(), Outcome::Stopped);
        }
        book.events_pending = !signals.events.is_empty();
        signals.events.into_values().for_each(|fill| fill(channels));
        *self.book_mut() = book;
    }
}

fn read<'r, W>(
    root: &mut Reader<'_>,
    registry: &'r Registry<W>,
) -> Result<(Ledger, Vec<Loaded<'r, W>>, Incoming), Error> {
    let ledger: Ledger = root.field("scheduler")?;
    let saved_events = root.list("events")?.to_vec();
    root.save.signals.replace(Incoming { emitted: ledger.emitted, saved_events, ..Incoming::default() });
    let records = root.list("coroutines")?.iter().enumerate();
    let coroutines = records.map(|(index, record)| {
        let loaded = Reader::new(root.save, record).and_then(|record| Loaded::read(record, registry));
        loaded.map_err(|error| error.at(format_args!("coroutine {} of the save", index + 1)))
    });
    Ok((ledger, coroutines.collect::<Result<_, _>>()?, root.save.signals.take()))
}

impl<'r, W: 'static> Loaded<'r, W> {
    fn read(mut record: Reader<'_>, registry: &'r Registry<W>) -> Result<Self, Error> {
        let signals = &record.save.signals;
        let (joins, listeners) = (signals.borrow().joins.len(), signals.borrow().listeners.len());
        let name: String = record.field("script")?;
        let mut loaded = Self {
            id: record.field("id")?,
            serial: record.field("start")?,
            group: record.optional("group")?,
            ended: record.optional("ended")?,
            paused: record.optional("paused")?.unwrap_or(false),
            wait: record.optional("wait")?,
            script: registry.get(&name),
            call: None,
            run: None,
            joins: joins..joins,
            listeners: listeners..listeners,
            outdated: None,
            restart: None,
        };
        let is_coherent = match loaded.wait {
            Some(_) => record.has(RUN) != record.has(SPAWNED) && loaded.ended.is_none(),
            None => record.has(CALL) && !loaded.paused && loaded.ended != Some(Outcome::Gone),
        };
        if !is_coherent {
            return Err(Error::corrupt("its status does not agree with its run and its call"));
        }
        let unread = record.clone();
        match loaded.read_script(record, &name) {
            Ok(()) => {
                let signals = signals.borrow();
                (loaded.joins.end, loaded.listeners.end) = (signals.joins.len(), signals.listeners.len());
            }
            Err(error) if matches!(error.kind(), ErrorKind::Outdated | ErrorKind::Unregistered) => {
                loaded.restart = loaded.script.and_then(|script| script.load_restart(unread));
                loaded.outdated = Some(Outdated { id: loaded.id, name, error, can_restart: loaded.restart.is_some() });
                signals.borrow_mut().joins.truncate(joins);
            }
            Err(error) => return Err(error),
        }
        Ok(loaded)
    }

    fn read_script(&mut self, mut record: Reader<'_>, name: &str) -> Result<(), Error> {
        let script = self.script.ok_or_else(|| {
            Error::new(ErrorKind::Unregistered, "the save holds it; list it, or skip it with `load_with`")
                .in_function(name)
        })?;
        self.call = record.has(CALL).then(|| script.load_call(&mut record)).transpose()?;
        self.run = self.wait.as_ref().map(|_| script.load_run(&mut record)).transpose()?;
        record.finish()
    }

    /// Settles what becomes of it if it is outdated. `self.outdated` stays set only if it is to be skipped.
    fn recover(&mut self, choose: &mut impl FnMut(&Outdated) -> Recovery) -> Result<Option<Outdated>, Error> {
        let Some(outdated) = self.outdated.clone() else { return Ok(None) };
        match (choose(&outdated), self.restart.take()) {
            (Recovery::Fail, _) => return Err(outdated.error),
            (Recovery::Restart, None) => {
                return Err(outdated
                    .error
                    .at("it cannot restart without its script and all its arguments, so skip it"));
            }
            (Recovery::Restart, run) => (self.run, self.wait, self.outdated) = (run, Some(vec![Alarm::Always]), None),
            (Recovery::Skip, _) => self.wait = Some(Vec::new()),
        }
        Ok(Some(outdated))
    }

    /// Makes its entry, which is not yet filed.
    fn enter(&self, book: &mut Book, pool: u16) {
        let slot = self.id.0.slot();
        let mut entry = Entry { origin: Origin::new(pool, self.serial), ..Entry::vacant(self.id.0.generation()) };
        entry.state = self.ended.map_or(State::Idle, State::after);
        entry.flags.set(Flags::OWN_PAUSE, self.paused);
        if let Some(group) = self.group.map(|group| group.0.slot()) {
            entry.flags.set(Flags::GROUP_PAUSE, book.groups.records[group as usize].paused);
            book.groups.enrol(group, slot);
        }
        book.entries[slot] = entry;
        if let Some(alarms) = &self.wait {
            book.set_wakeup(slot, Wakeup::of(alarms));
        }
    }
}

/// A book with the ledger's clocks, groups and free slots, and room for `coroutines` entries.
fn open_book(ledger: &Ledger, coroutines: usize) -> Book {
    let mut book = Book::new(ledger.tag, ledger.order, ledger.clock);
    (book.updated_frame, book.next_serial, book.events_emitted) =
        (ledger.updated_frame, ledger.next_start, ledger.emitted);
    book.open_slots(coroutines, &ledger.next_ids);

    let groups = &mut book.groups;
    groups.records.resize(ledger.groups.len() + ledger.next_groups.len(), Default::default());
    for group in &ledger.groups {
        let record = &mut groups.records[group.id.0.slot() as usize];
        (record.generation, record.exists, record.paused) = (group.id.0.generation(), true, group.paused);
    }
    for key in ledger.next_groups.iter().rev() {
        groups.records[key.slot() as usize].generation = key.generation();
        groups.free.extend((key.generation() < LIMIT).then_some(key.slot()));
    }
    book
}

/// Refuses whatever [`Scheduler::fill`], or a later tick, would trip on.
fn check<W>(ledger: &Ledger, coroutines: &[Loaded<'_, W>], signals: &Incoming) -> Result<(), Error> {
    check_clock(&ledger.clock)?;
    if !(0..=ledger.clock.time.frame).contains(&ledger.updated_frame) {
        return Err(Error::corrupt("`updated_frame` is not a frame that has begun"));
    }
    // No game gets half-way, so the counters have room left to count.
    if ledger.next_start.max(ledger.emitted >> 15) > Origin::SERIALS / 2 {
        return Err(Error::corrupt("its count of starts or of events is absurd"));
    }
    check_keys("coroutine", ledger.tag, coroutines.iter().map(|coroutine| coroutine.id.0), &ledger.next_ids)?;
    check_keys("group", ledger.tag, ledger.groups.iter().map(|group| group.id.0), &ledger.next_groups)?;

    let groups: BTreeSet<_> = ledger.groups.iter().map(|group| group.id).collect();
    let awaitable: BTreeSet<_> = coroutines.iter().filter(|each| each.ended.is_none()).map(|each| each.id).collect();
    let mut serials = BTreeSet::new();
    for Loaded { id, serial, group, wait, joins, .. } in coroutines {
        let corrupt = |detail: &str| Err(Error::corrupt(format_args!("coroutine {id} {detail}")));
        if *serial > ledger.next_start || wait.is_some() && !(*serial < ledger.next_start && serials.insert(serial)) {
            return corrupt("has no place of its own in the start order");
        }
        if group.is_some_and(|group| !groups.contains(&group)) {
            return corrupt("is in a group that the save does not hold");
        }
        for (target, outcome) in &signals.joins[joins.clone()] {
            if outcome.is_none() && (target == id || !awaitable.contains(target)) {
                return corrupt(&format!("waits on the dangling id {target}"));
            }
        }
    }
    Ok(())
}

fn require_clone<W: 'static>(coroutines: &[Loaded<'_, W>]) -> Result<(), Error> {
    let mut held = coroutines.iter().filter(|coroutine| coroutine.outdated.is_none());
    match held.find_map(|coroutine| coroutine.script?.blocked_by()) {
        Some(name) => Err(Error::new(ErrorKind::NotClone, "write `#[coroutine(clone, save)]`").in_function(name)),
        None => Ok(()),
    }
}

/// The keys must name slots `0..n`, once each. So a table is never larger than the save that describes it.
fn check_keys(what: &str, tag: u16, used: impl ExactSizeIterator<Item = Key>, unused: &[Key]) -> Result<(), Error> {
    let mut seen = vec![false; (used.len() + unused.len()).min(LIMIT as usize)];
    for (key, in_use) in used.map(|key| (key, true)).chain(unused.iter().map(|&key| (key, false))) {
        match seen.get_mut(key.slot() as usize) {
            Some(seen @ false) if key.tag() == tag && !(in_use && key.generation() == LIMIT) => *seen = true,
            _ => return Err(Error::corrupt(format_args!("the {what} id {key:?} is repeated or out of range"))),
        }
    }
    Ok(())
}
