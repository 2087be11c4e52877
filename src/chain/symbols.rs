//! What runs show for the states of a fitted chain. Each symbol is also a label of its states.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::model::Model;

impl Model {
    /// Gives each state a symbol. A label that has a symbol's name already is left as it is.
    pub(crate) fn set_symbols(&mut self, symbols: Vec<String>) {
        let mut showing = states_by_symbol(&symbols);
        for (name, _) in &self.labels {
            showing.entry(name).and_modify(Vec::clear);
        }
        let new = showing.into_iter().filter(|(_, states)| !states.is_empty());
        let new: Vec<_> = new.map(|(symbol, states)| (symbol.into(), states)).collect();
        self.labels.extend(new);
        self.symbols = Some(symbols);
    }

    /// Each symbol with its states, if the chain was fitted above order 1.
    pub(crate) fn symbol_sets(&self) -> Option<Vec<(String, Vec<u32>)>> {
        let showing = states_by_symbol(self.symbols.as_ref()?).into_iter();
        Some(showing.map(|(symbol, states)| (symbol.into(), states)).collect())
    }

    /// The labels that do not follow from the symbols.
    pub(crate) fn own_labels(&self) -> Vec<&(String, Vec<u32>)> {
        let showing = states_by_symbol(self.symbols.as_deref().unwrap_or_default());
        self.labels.iter().filter(|(name, states)| showing.get(&**name) != Some(states)).collect()
    }
}

fn states_by_symbol(symbols: &[String]) -> IndexMap<&str, Vec<u32>, RandomState> {
    let mut showing = IndexMap::<_, Vec<_>, _>::default();
    for (state, symbol) in (0..).zip(symbols) {
        showing.entry(&**symbol).or_default().push(state);
    }
    showing
}
