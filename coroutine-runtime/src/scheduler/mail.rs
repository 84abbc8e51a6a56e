//! Sending values to coroutines, and waiting for them.

use core::any::{TypeId, type_name};
use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;
use core::task::Poll;

use super::{CoroutineId, Error, Group, Scheduler, Shared, Status};
use crate::combinators::chain::chainable;
use crate::protocol::rollback::rollback_by_clone;
use crate::protocol::{Context, Inspector, Next, Resume, Sealed, ShowsLocals, Suspended, WaitOp, WorldKind, Yieldable};
use crate::time::{AlarmSet, Pass};

/// How many values a mailbox holds, unless the limit has been set.
pub(super) const DEFAULT_LIMIT: usize = 1024;

/// Whom [`Scheduler::send`] sends to. A [`CoroutineId`] and a [`Group`] both convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Recipient {
    /// One coroutine.
    Coroutine(CoroutineId),
    /// Each member of a group, and of the groups inside it.
    Group(Group),
}

impl From<CoroutineId> for Recipient {
    fn from(id: CoroutineId) -> Self {
        Self::Coroutine(id)
    }
}

impl From<Group> for Recipient {
    fn from(group: Group) -> Self {
        Self::Group(group)
    }
}

/// # Mail
impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Puts `value` in the mailbox of a coroutine, or a clone of it in that of each member of a group.
    ///
    /// It stays there, through pauses and other waits, until the coroutine asks for it with [`receive`], which has an
    /// example. A registered coroutine that has yet to start can be sent to. The end of a run, a stop and a restart
    /// drop what is unread. A send to a group passes over members that have ended.
    ///
    /// # Errors
    ///
    /// If the coroutine has ended, the group has been removed, or a mailbox is at its
    /// [limit](Self::set_mailbox_limit). In a group, the members that have room still get the value, and the error
    /// names the first that has none. So a member that never reads its mail holds up no other.
    pub fn send<T: Clone + Send + Sync + 'static>(&self, to: impl Into<Recipient>, value: T) -> Result<(), Error> {
        match to.into() {
            Recipient::Coroutine(id) => self.post(id, value),
            Recipient::Group(group) => self.send_to_group(group, &|id| self.post(id, value.clone())),
        }
    }

    fn post<T: Clone + Send + Sync + 'static>(&self, id: CoroutineId, value: T) -> Result<(), Error> {
        let (slot, slots) = self.count_sent(id, TypeId::of::<T>())?;
        self.core.shared.mailboxes.push(slot, slots, value);
        Ok(())
    }

    /// Returns the slot of `id`, and how many slots there are.
    fn count_sent(&self, id: CoroutineId, kind: TypeId) -> Result<(u32, usize), Error> {
        let mut table = self.table_mut();
        let slot = table.find(id).ok_or(Error::UnknownId(id))?;
        if !matches!(table.status(slot), Some(Status::Idle | Status::Running | Status::Paused)) {
            return Err(Error::NotRunning(id));
        }
        let limit = self.core.mailbox_limit.get();
        if table.mailbox_len(slot) >= limit {
            return Err(Error::MailboxFull { id, limit });
        }
        table.note_sent(slot, kind);
        Ok((slot, table.slots()))
    }

    fn send_to_group(&self, group: Group, post: &dyn Fn(CoroutineId) -> Result<(), Error>) -> Result<(), Error> {
        let (group, result) = (self.find_group(group).ok_or(Error::UnknownGroup(group))?, Cell::new(Ok(())));
        self.for_each(Some(group), |_, id| {
            if let full @ Err(Error::MailboxFull { .. }) = post(id) {
                result.set(result.get().and(full));
            }
            true
        });
        result.get()
    }

    /// How many values wait in the mailbox of a coroutine.
    pub fn mailbox_len(&self, id: CoroutineId) -> usize {
        let table = self.table();
        table.find(id).map_or(0, |slot| table.mailbox_len(slot))
    }

    /// Sets how many values each mailbox holds before [`send`](Self::send) refuses, which is 1,024 at first.
    ///
    /// A mailbox that holds more keeps them. A restore or a load leaves the limit as it is.
    pub fn set_mailbox_limit(&self, limit: usize) {
        self.core.mailbox_limit.set(limit);
    }

    /// Drops the values in the mailbox of `slot`, for which the table has noted that.
    #[cold]
    pub(super) fn drop_mail(&self, slot: u32) {
        self.core.shared.mailboxes.empty(Some(slot), &self.core.failures);
    }
}

/// Takes the oldest value of type `T` from the coroutine's mailbox, at once if there is one.
///
/// Otherwise it sleeps, at no cost a frame, until one is [sent](Scheduler::send), and goes on at its next turn in an
/// update pass. If it loses a [`race`](crate::race) or [times out](crate::timeout), it has taken nothing. A child or an
/// [`all`](crate::all) that loses later does not give back what it has received.
///
/// ```
/// use coroutine_runtime::{self as co, Scheduler, Wait};
///
/// #[derive(Clone)]
/// struct Hit(u32);
///
/// #[co::coroutine]
/// fn take_hits(#[world] health: &mut u32) {
///     loop {
///         let Hit(damage) = yield_!(co::receive());
///         *health -= damage;
///         yield_!(Wait::Secs(1.0)); // a hit that comes during the flinch waits
///     }
/// }
///
/// let (sched, mut health) = (Scheduler::new(), 100);
/// let id = sched.execute_once(take_hits(), &mut health);
/// sched.send(id, Hit(10))?;
/// sched.send(id, Hit(5))?;
/// sched.tick(1.0, &mut health);
/// assert_eq!(health, 90);
/// sched.tick(1.0, &mut health);
/// assert_eq!(health, 85);
/// # Ok::<(), co::Error>(())
/// ```
pub fn receive<T: Clone + Send + Sync + 'static>() -> Receive<T> {
    Receive(PhantomData)
}

/// The wait made by [`receive`].
#[must_use = "a wait does nothing until it is yielded with `yield_!`"]
pub struct Receive<T>(PhantomData<fn() -> T>);

/// The pending state of a [`Receive`].
pub struct Receiving<T> {
    /// Once it has, it takes a value only in an update pass, whatever else resumes its coroutine.
    has_waited: bool,
    value: PhantomData<fn() -> T>,
}

impl<T> Receiving<T> {
    pub(crate) fn new(has_waited: bool) -> Self {
        Self { has_waited, value: PhantomData }
    }
}

impl<T> Clone for Receive<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T> Clone for Receiving<T> {
    fn clone(&self) -> Self {
        Self::new(self.has_waited)
    }
}

impl<T> fmt::Debug for Receive<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "receive::<{}>()", type_name::<T>())
    }
}

rollback_by_clone!(Receive<T>, T);
rollback_by_clone!(Receiving<T>, T);
chainable!([T] Receive<T>);

impl<T> Sealed for Receive<T> {}

impl<W, T: 'static> Yieldable<W> for Receive<T> {
    type Output = T;
    type Pending = Receiving<T>;

    fn begin(self, cx: &mut Context<'_>) -> (Receiving<T>, Next) {
        (Receiving::new(false), Next::unless_stopped(cx))
    }
}

impl<T> ShowsLocals for Receiving<T> {}

impl<T: 'static> Suspended for Receiving<T> {
    fn visit_waits(&mut self, op: WaitOp<'_>) {
        if let WaitOp::ListReceives(report) = op {
            report(TypeId::of::<T>());
        }
    }

    fn inspect(&self, inspector: &mut dyn Inspector) {
        inspector.enter("receive");
        inspector.local("type", &format_args!("{}", type_name::<T>()));
        inspector.leave();
    }
}

impl<W, T: 'static> Resume<W> for Receiving<T> {
    type Output = T;

    fn resume(&mut self, _: &mut W, cx: &mut Context<'_>) -> Poll<T> {
        cx.suspend_until(AlarmSet::NEVER);
        let Some(shared) = Shared::of(cx) else {
            cx.fail("it waited for mail, which needs a scheduler to run it");
            return Poll::Pending;
        };
        let (mut table, queues) = (shared.table.write(), shared.mailboxes.find::<T>());
        let Some(owner) = table.executing() else { return Poll::Pending };
        let may_take = !table.is_held_up(owner) && (!self.has_waited || cx.now().pass == Pass::Update);
        let value = queues.as_ref().filter(|_| may_take).and_then(|queues| queues.borrow_mut().pop(owner));
        let has_more = queues.is_some_and(|queues| queues.borrow().iter(owner).next().is_some());
        if let Some(value) = value {
            table.note_received(owner, TypeId::of::<T>(), has_more);
            return Poll::Ready(value);
        }
        self.has_waited = true;
        cx.listens |= table.await_mail(owner, TypeId::of::<T>(), has_more);
        Poll::Pending
    }
}
