//! A game's log, which memory holds as compactly as the store does.

use std::marker::PhantomData;

use crate::{Illegal, Storable};

/// Stored entries that begin with this byte or a higher one are not steps.
pub const FIRST_MARKER: u8 = 0xf0;
const UNDO: u8 = FIRST_MARKER;
const SETTINGS: u8 = FIRST_MARKER + 1;

/// One line of a game's log. Each raises `seq` by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry<Step> {
    /// A move was made.
    Step(Step),
    /// The last standing step was taken back.
    Undo,
    /// The player or the bot changed, and the position did not.
    Settings,
}

/// The entries of a stored log, or of the end of one.
pub fn read_log<G: Storable>(
    mut log: &[u8],
) -> impl Iterator<Item = Result<Entry<G::Step>, Illegal>> {
    std::iter::from_fn(move || {
        let (entry, rest) = match log.split_first()? {
            (&UNDO, rest) => (Some(Entry::Undo), rest),
            (&SETTINGS, rest) => (Some(Entry::Settings), rest),
            _ => G::unpack(log)
                .map_or((None, &[][..]), |(step, rest)| (Some(Entry::Step(step)), rest)),
        };
        log = rest;
        Some(entry.ok_or_else(|| Illegal("the log is unreadable".into())))
    })
}

#[derive(Clone)]
pub struct Log<G> {
    bytes: Vec<u8>,
    /// Where each entry starts.
    starts: Vec<u32>,
    game: PhantomData<G>,
}

impl<G: Storable> Log<G> {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), starts: Vec::new(), game: PhantomData }
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.bytes.capacity() + self.starts.capacity() * size_of::<u32>()
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn push(&mut self, entry: Entry<G::Step>) {
        self.starts.push(self.bytes.len().try_into().expect("no game is that long"));
        match entry {
            Entry::Step(step) => G::pack(step, &mut self.bytes),
            Entry::Undo => self.bytes.push(UNDO),
            Entry::Settings => self.bytes.push(SETTINGS),
        }
    }

    pub fn truncate(&mut self, seq: u64) {
        self.bytes.truncate(self.bytes.len() - self.packed_from(seq).len());
        self.starts.truncate(seq as usize);
    }

    pub fn packed_from(&self, seq: u64) -> &[u8] {
        let start = usize::try_from(seq).ok().and_then(|seq| self.starts.get(seq));
        start.map_or(&[], |&start| &self.bytes[start as usize..])
    }

    pub fn packed_entry(&self, seq: usize) -> &[u8] {
        let end = self.starts.get(seq + 1).map_or(self.bytes.len(), |&end| end as usize);
        &self.bytes[self.starts[seq] as usize..end]
    }

    pub fn entries_from(&self, seq: u64) -> impl Iterator<Item = Entry<G::Step>> {
        read_log::<G>(self.packed_from(seq)).map(|entry| entry.expect("a step reads back"))
    }
}
