//! The choices of a decision process, in the order that they were given.

use super::names::ActionNames;
use crate::graph::groups::Groups;

/// While a process is built, its moves leave these *rows* and not its states. An action whose moves do not
/// stand together has several rows, so that no line of a large file needs a search.
#[derive(Debug, Default)]
pub(crate) struct ChoiceList(ActionNames);

impl ChoiceList {
    pub(crate) fn len(&self) -> usize {
        self.0.owners.len()
    }

    /// The row for moves of a state's action.
    #[inline]
    pub(crate) fn row(&mut self, state: usize, action: &str) -> usize {
        let number = self.number(action);
        let last = self.latest_of(state).filter(|&row| self.0.numbers[row] == number);
        last.unwrap_or_else(|| self.push(state, number))
    }

    /// The number of an action's name.
    #[inline]
    pub(crate) fn number(&mut self, action: &str) -> u32 {
        self.0.table.intern(action) as u32
    }

    /// A new row, for the action with a number.
    #[inline]
    pub(crate) fn push(&mut self, state: usize, action: u32) -> usize {
        self.0.numbers.push(action);
        self.0.owners.push(state as u32);
        self.len() - 1
    }

    /// The name of a row's action, unless it is blank.
    pub(crate) fn action(&self, row: usize) -> Option<&str> {
        self.0.get(row).filter(|name| !name.is_empty())
    }

    /// The last row, if it is this state's.
    #[inline]
    pub(crate) fn latest_of(&self, state: usize) -> Option<usize> {
        (self.0.owners.last() == Some(&(state as u32))).then(|| self.len() - 1)
    }

    /// A state and two of its actions that have names, if some state has several.
    pub(crate) fn first_with_several(&self, states: usize) -> Option<(usize, [&str; 2])> {
        let mut first = vec![None; states];
        (0..self.len()).find_map(|row| {
            let (state, action) = (self.0.owners[row] as usize, self.action(row)?);
            let first = *first[state].get_or_insert(action);
            (first != action).then_some((state, [first, action]))
        })
    }

    /// Makes each state `s` the state `states[s]`.
    pub(crate) fn renumber(&mut self, states: &[u32]) {
        self.0.owners.iter_mut().for_each(|owner| *owner = states[*owner as usize]);
    }

    /// Adds the rows of a list whose state `s` is the state `states[s]` here.
    pub(crate) fn append(&mut self, Self(later): Self, states: &[u32]) {
        let numbers: Vec<_> =
            later.table.iter().map(|name| self.0.table.intern(name) as u32).collect();
        self.0.numbers.extend(later.numbers.iter().map(|&number| numbers[number as usize]));
        self.0.owners.extend(later.owners.iter().map(|&owner| states[owner as usize]));
    }

    /// The choices by state, and for each row its choice, counted on from the last of so many states. A state
    /// with no action gets one choice.
    pub(crate) fn arranged(self, states: usize) -> (ActionNames, Vec<u32>) {
        let ActionNames { owners, numbers, table } = self.0;
        let by_state =
            Groups::by_key(states, owners.iter().map(|&owner| owner as usize).zip(0_u32..));
        let (mut arranged, mut choices) =
            (ActionNames { table, ..ActionNames::default() }, vec![0; owners.len()]);
        // For each action, the latest choice that has it.
        let mut latest = vec![None; arranged.table.len()];
        for (state, rows) in (0..).zip(by_state.iter()) {
            let first = arranged.owners.len() as u32;
            for &row in rows {
                let action = numbers[row as usize];
                if latest[action as usize] < Some(first) {
                    latest[action as usize] = Some(arranged.numbers.len() as u32);
                    arranged.numbers.push(action);
                }
                choices[row as usize] = states as u32 + latest[action as usize].unwrap_or(first);
            }
            arranged.numbers.extend(rows.is_empty().then_some(ActionNames::NONE));
            arranged.owners.resize(arranged.numbers.len(), state);
        }
        (arranged, choices)
    }
}
