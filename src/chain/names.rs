//! The states' names, and looking them up.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use super::valuations::Valuations;

#[derive(Clone, Debug)]
pub(crate) enum Names {
    /// `0`, `1`, … up to a count.
    Numbered(usize),
    Listed(NameTable),
    /// By the values of a model's variables.
    Valued(Arc<dyn Valuations>),
    /// Some states, and then a name for each of their choices. These serve while the choices' rows are checked.
    WithChoices(Box<Names>, Box<ActionNames>),
    /// Some states, so many times over.
    Repeated(Box<Names>, usize),
}

/// Whose each choice is, and what its action is called.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActionNames {
    pub(crate) owners: Vec<u32>,
    /// For each choice, a number in the table, or [`Self::NONE`].
    pub(crate) numbers: Vec<u32>,
    pub(crate) table: NameTable,
}

impl ActionNames {
    /// The action of the one choice that a state with no action is given.
    pub(crate) const NONE: u32 = u32::MAX;

    /// What messages call a choice, given the name of its state.
    pub(super) fn with_state<'a>(&self, choice: usize, state: Cow<'a, str>) -> Cow<'a, str> {
        match self.get(choice).filter(|action| !action.is_empty()) {
            Some(action) => format!("{state} (action {action})").into(),
            None => state,
        }
    }

    pub(crate) fn get(&self, choice: usize) -> Option<&str> {
        Some(self.numbers[choice])
            .filter(|&number| number != Self::NONE)
            .map(|number| self.table.get(number as usize))
    }
}

impl Names {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Numbered(count) => *count,
            Self::Listed(table) => table.len(),
            Self::Valued(states) => states.len(),
            Self::Repeated(states, times) => states.len() * times,
            Self::WithChoices(states, actions) => states.len() + actions.owners.len(),
        }
    }

    pub(crate) fn get(&self, state: usize) -> Cow<'_, str> {
        assert!(state < self.len(), "there is no state at index {state}");
        match self {
            Self::Numbered(_) => state.to_string().into(),
            Self::Listed(table) => table.get(state).into(),
            Self::Valued(states) => states.name(state).into(),
            Self::Repeated(states, _) => states.get(state % states.len()),
            Self::WithChoices(states, actions) => {
                let Some(choice) = state.checked_sub(states.len()) else {
                    return states.get(state);
                };
                actions.with_state(choice, states.get(actions.owners[choice] as usize))
            }
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        match self {
            Self::Numbered(count) => plain_number(name).filter(|state| state < count),
            Self::Listed(table) => table.find(name),
            Self::Valued(states) => states.find(name),
            Self::WithChoices(states, _) | Self::Repeated(states, _) => states.find(name),
        }
    }

    /// The name's state, which is added if the name is new.
    pub(crate) fn intern(&mut self, name: &str) -> usize {
        if let Some(state) = self.find(name) {
            return state;
        }
        let mut table = NameTable::with_room_for(self.len() + 1);
        (0..self.len()).for_each(|state| _ = table.intern(&self.get(state)));
        let state = table.intern(name);
        *self = Self::Listed(table);
        state
    }

    /// The names that were spelled out.
    pub(crate) fn listed(&self) -> impl Iterator<Item = &str> {
        let table = match self {
            Self::Numbered(_) | Self::Valued(_) | Self::WithChoices(..) | Self::Repeated(..) => {
                None
            }
            Self::Listed(table) => Some(table),
        };
        table.into_iter().flat_map(NameTable::iter)
    }
}

/// Distinct names in order of first appearance, in one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameTable {
    text: String,
    ends: Vec<usize>,
    /// Large models name their states by number, and those skip the hashing. Holds index + 1.
    by_number: Vec<u32>,
    /// Numbers below this go in `by_number`, however few states there are so far.
    expected_numbers: usize,
    by_hash: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl NameTable {
    pub(crate) fn with_room_for(names: usize) -> Self {
        let (ends, by_hash) = (Vec::with_capacity(names), HashTable::with_capacity(names));
        Self { ends, by_hash, expected_numbers: 2 * names, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn get(&self, state: usize) -> &str {
        slice(&self.text, &self.ends, state)
    }

    /// Says that names which are numbers will probably fill the range up to `limit`.
    pub(crate) fn expect_numbers_below(&mut self, limit: usize) {
        self.expected_numbers = limit;
    }

    /// Whether all names are known to be plain numbers, without a look at any.
    pub(crate) fn has_only_numbers(&self) -> bool {
        self.by_hash.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|state| self.get(state))
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        plain_number(name)
            .and_then(|number| self.find_number(number))
            .or_else(|| self.find_text(name))
    }

    /// It misses a number that was too large for `by_number` when it was added.
    #[inline(always)]
    fn find_number(&self, number: usize) -> Option<usize> {
        (*self.by_number.get(number)? as usize).checked_sub(1)
    }

    #[inline]
    fn find_text(&self, name: &str) -> Option<usize> {
        if self.by_hash.is_empty() {
            return None;
        }
        let same = |&state: &u32| self.get(state as usize) == name;
        self.by_hash.find(self.hasher.hash_one(name), same).map(|&state| state as usize)
    }

    /// The name's index, which is the next one if the name is new.
    pub(crate) fn intern(&mut self, name: &str) -> usize {
        match plain_number(name) {
            Some(number) => self.intern_number(number, || name),
            None => self.find_or_add(name, None),
        }
    }

    /// [`Self::intern`] for a name that is this number, with no sign and no leading zero.
    #[inline(always)]
    pub(crate) fn intern_number<'a>(
        &mut self,
        number: usize,
        name: impl FnOnce() -> &'a str,
    ) -> usize {
        self.find_number(number).unwrap_or_else(|| self.find_or_add(name(), Some(number)))
    }

    fn find_or_add(&mut self, name: &str, number: Option<usize>) -> usize {
        if let Some(state) = self.find_text(name) {
            return state;
        }
        let state = self.len();
        self.text.push_str(name);
        self.ends.push(self.text.len());
        // A few large numbers must not cost a large table.
        let limit = self.expected_numbers.max((1 << 16) + 16 * state);
        if let Some(number) = number.filter(|&number| number < limit) {
            self.by_number.resize(self.by_number.len().max((number + 1).next_multiple_of(64)), 0);
            self.by_number[number] = state as u32 + 1;
        } else {
            let hash = |&at: &u32| self.hasher.hash_one(slice(&self.text, &self.ends, at as usize));
            self.by_hash.insert_unique(self.hasher.hash_one(name), state as u32, hash);
        }
        state
    }
}

/// The number that is written just so: no sign and no leading zero.
#[inline]
fn plain_number(name: &str) -> Option<usize> {
    let append = |number: usize, digit: u8| {
        number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as usize)
    };
    matches!(name.as_bytes(), b"0" | [b'1'..=b'9', ..]).then(|| name.bytes().try_fold(0, append))?
}

#[inline(always)]
fn slice<'a>(text: &'a str, ends: &[usize], state: usize) -> &'a str {
    &text[state.checked_sub(1).map_or(0, |previous| ends[previous])..ends[state]]
}

/// The candidate most like `name`, if one could be a slip for it.
pub(crate) fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    // Edit distance is quadratic, so only the start of a very long name is compared.
    let fold = |text: &str| text.chars().take(100).flat_map(char::to_lowercase).collect::<String>();
    let name = fold(name);
    let allowed = name.chars().count().div_ceil(2);
    candidates
        .map(|candidate| (strsim::osa_distance(&name, &fold(candidate)), candidate))
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= allowed)
        .map(|(_, candidate)| candidate.into())
}
