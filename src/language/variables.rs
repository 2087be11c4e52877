//! A model's variables, and how a state is packed into machine words.

use std::fmt::Write;

use super::term::Type;

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: Box<str>,
    pub(super) of_type: Type,
    pub(super) low: i64,
    pub(super) high: i64,
    /// The number of the module that alone may change it, unless it is global.
    pub(super) owner: Option<usize>,
    pub(super) initial: i64,
    pub(super) field: Field,
}

/// The bits that hold how far a value is above its lowest.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    pub(super) word: usize,
    pub(super) shift: u32,
    pub(super) mask: u64,
}

/// New bits for some fields of one word.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) word: usize,
    pub(super) mask: u64,
    pub(super) bits: u64,
}

impl Patch {
    /// The states have so many words each.
    #[inline(always)]
    pub(super) fn apply_to_each(self, states: &mut [u64], width: usize) {
        let mut at = self.word;
        while let Some(word) = states.get_mut(at) {
            (*word, at) = (*word & !self.mask | self.bits, at + width);
        }
    }
}

impl Variable {
    /// `None` for a value that is out of its range.
    #[inline(always)]
    pub(super) fn patch(&self, value: i64) -> Option<Patch> {
        let Field { word, shift, mask } = self.field;
        (self.low..=self.high).contains(&value).then(|| Patch {
            word,
            mask,
            bits: (value.abs_diff(self.low)) << shift,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    pub(super) all: Vec<Variable>,
    /// Those that the last word has in use, and the words before it.
    bits: u32,
    full_words: usize,
}

impl Variables {
    /// Gives the variable its field. Its range is under 2⁶³.
    pub(super) fn push(&mut self, variable: Variable) {
        let width = (variable.high.abs_diff(variable.low) | 1).ilog2() + 1;
        if self.bits + width > u64::BITS {
            (self.full_words, self.bits) = (self.full_words + 1, 0);
        }
        let field = Field {
            word: self.full_words,
            shift: self.bits,
            mask: (u64::MAX >> (u64::BITS - width)) << self.bits,
        };
        self.bits += width;
        self.all.push(Variable { field, ..variable });
    }

    /// Of one state.
    pub(super) fn words(&self) -> usize {
        self.full_words + 1
    }

    #[inline]
    pub(super) fn unpack(&self, state: &[u64], values: &mut Vec<i64>) {
        values.clear();
        values.extend(self.all.iter().map(|Variable { low, field, .. }| {
            low + ((state[field.word] & field.mask) >> field.shift) as i64
        }));
    }

    pub(super) fn pack(&self, values: &[i64]) -> Option<Vec<u64>> {
        let mut state = vec![0; self.words()];
        for (variable, &value) in self.all.iter().zip(values) {
            variable.patch(value)?.apply_to_each(&mut state, self.words());
        }
        Some(state)
    }

    /// As in `s=7&done=true`.
    pub(super) fn name(&self, values: &[i64]) -> String {
        let mut name = String::from(if self.all.is_empty() { "true" } else { "" });
        for (variable, &value) in self.all.iter().zip(values) {
            name.extend([if name.is_empty() { "" } else { "&" }, &variable.name, "="]);
            _ = if variable.of_type == Type::Truth {
                write!(name, "{}", value != 0)
            } else {
                write!(name, "{value}")
            };
        }
        name
    }

    /// The state that has just this name.
    pub(super) fn named(&self, name: &str) -> Option<Vec<u64>> {
        let value = |part: &str| match part.split_once('=')?.1 {
            "true" => Some(1),
            "false" => Some(0),
            number => number.parse().ok(),
        };
        let values: Vec<_> = name.split('&').map(value).collect::<Option<_>>()?;
        (values.len() == self.all.len() && self.name(&values) == name)
            .then(|| self.pack(&values))?
    }
}
