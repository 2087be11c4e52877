//! The state whose returns cut a class's run into cycles. Any will do, but if it is rare, floats cannot see the leak
//! to it, and decimals must take a much slower way.

use foldhash::HashMap;

use crate::graph::rows::Rows;

/// In a class of up to so many states, the slower way is quick too.
const FEW_STATES: usize = 200;
const MAX_STEPS: usize = 20_000;

/// The class's first state if a short walk comes back to it, and otherwise the one that the walk visits most.
pub(super) fn anchor(rows: &Rows, class: &[u32]) -> u32 {
    if class.len() <= FEW_STATES || rows.has_formulas() {
        return class[0];
    }
    let (steps, mut state, mut visits, mut seed) =
        (class.len().min(MAX_STEPS), class[0], HashMap::<_, u32>::default(), 1_u64);
    for step in 0..steps {
        // Knuth's linear congruential generator.
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let mut left = (rows.leaving(state as usize) * (seed >> 32)) >> 32;
        for (to, weight) in rows.row(state as usize).filter(move |&(to, _)| to != state as usize) {
            if left < weight {
                state = to as u32;
                break;
            }
            left -= weight;
        }
        if 2 * step >= steps {
            *visits.entry(state).or_default() += 1;
        }
    }
    visits
        .into_iter()
        .max_by_key(|&(state, count)| (state == class[0], count, state))
        .map_or(class[0], |(state, _)| state)
}
