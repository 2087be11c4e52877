//! What adds up along a run: its time, or a reward.

use dashu_int::{IBig, UBig};
use num_traits::Zero;

use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::number::convert::lcm;
use crate::number::formula::Formula;
use crate::number::scalar::Scalar;
use crate::number::sums::add_up;

pub(crate) enum Measure<'a> {
    /// One for each step, or in continuous time, the time itself.
    Time,
    Reward {
        reward: &'a Reward,
        /// The mean amount of one visit, times the row's total.
        means: Box<Column>,
        /// See [`squares`]. It is empty unless a variance is wanted.
        squares: Box<Column>,
    },
}

/// An amount that a visit to `from` earns, times its weight. The run goes on from `to`.
pub(crate) struct Earning {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) amount: Formula,
}

impl<'a> Measure<'a> {
    pub(crate) fn of_reward(model: &Model, reward: &'a Reward, has_variance: bool) -> Self {
        let means = Column::new(model, earnings(model, reward).map(|e| (e.from, e.amount)));
        let squares = match has_variance {
            true => Column::new(model, squares(model, reward)),
            false => Column::default(),
        };
        Self::Reward { reward, means: means.into(), squares: squares.into() }
    }

    /// A visit's mean amount times its row's total and the [`Self::scale`], unless that is 0.
    #[inline]
    pub(crate) fn mean<C: Scalar>(&self, model: &Model, state: usize) -> Option<C> {
        match self {
            Self::Time => Some(model.duration_as(state)),
            Self::Reward { means, .. } => means.get(state),
        }
    }

    pub(crate) fn is_earned_in(&self, state: usize) -> bool {
        match self {
            Self::Time => true,
            Self::Reward { means, .. } => means.place(state).is_some(),
        }
    }

    pub(crate) fn scale(&self) -> &UBig {
        static ONE: UBig = UBig::ONE;
        match self {
            Self::Time => &ONE,
            Self::Reward { means, .. } => &means.scale,
        }
    }

    pub(super) fn squares(&self) -> Option<&Column> {
        match self {
            Self::Time => None,
            Self::Reward { squares, .. } => Some(squares),
        }
    }

    pub(super) fn for_each_earning(&self, model: &Model, mut visit: impl FnMut(Earning)) {
        match self {
            Self::Time => (0..model.len()).for_each(|state| {
                visit(Earning { from: state, to: state, amount: model.duration_as(state) })
            }),
            Self::Reward { reward, .. } => earnings(model, reward).for_each(visit),
        }
    }
}

/// A state's own reward is earned whichever move follows, so the run goes on from the state itself.
fn earnings(model: &Model, reward: &Reward) -> impl Iterator<Item = Earning> {
    let on_states = reward.on_states.iter().map(|(state, amount)| {
        let state = *state as usize;
        Earning { from: state, to: state, amount: amount * model.duration_as::<Formula>(state) }
    });
    let on_moves = reward.on_moves.iter().map(|(from, to, amount)| {
        let (from, to) = (*from as usize, *to as usize);
        Earning { from, to, amount: amount * model.rows.weight_as::<Formula>(from, to) }
    });
    on_states.chain(on_moves)
}

/// What each state earns on average in a step or a unit of time, unless that is 0.
pub(crate) fn earning_rates(model: &Model, reward: &Reward) -> Vec<(u32, Formula)> {
    let sums = add_up(earnings(model, reward).map(|e| (e.from as u32, e.amount)));
    let rate =
        |(state, sum): (u32, Formula)| (state, sum / model.duration_as::<Formula>(state as usize));
    sums.into_iter().map(rate).collect()
}

/// What a visit adds to the square of the total, beyond twice each earning times the mean to come.
///
/// That is the square of its move's amount. In steps, a state's own reward r is part of the mean to
/// come from it, so r² is counted twice there and is taken off here. With rates the stay is
/// exponential, and twice is right.
fn squares(model: &Model, reward: &Reward) -> impl Iterator<Item = (usize, Formula)> {
    let in_steps = reward.on_states.iter().filter(|_| !model.has_rates());
    let own = in_steps.map(|(state, amount)| {
        (*state as usize, -amount.pow(2) * model.duration_as::<Formula>(*state as usize))
    });
    let earners = (0..model.len()).filter(|&from| reward.earns_on_moves_from(from));
    let on_moves = earners.flat_map(|from| {
        let branches = reward.branches(&model.rows, from).into_iter();
        branches.map(move |branch| (from, branch.amount.pow(2) * branch.weight))
    });
    own.chain(on_moves)
}

const NO_ENTRY: u32 = u32::MAX;

/// A number for each state, multiplied by a `scale` to make them integers. Formulas are not scaled.
pub(crate) struct Column {
    /// For each state, the place of its entry if it has one.
    places: Vec<u32>,
    integers: Vec<IBig>,
    formulas: Vec<Formula>,
    pub(crate) scale: UBig,
}

impl Default for Column {
    fn default() -> Self {
        let (places, integers, formulas) = Default::default();
        Self { places, integers, formulas, scale: UBig::ONE }
    }
}

impl Column {
    /// The terms of one state add up.
    pub(crate) fn new(model: &Model, terms: impl Iterator<Item = (usize, Formula)>) -> Self {
        let (mut places, mut sums) = (vec![NO_ENTRY; model.len()], Vec::<Formula>::new());
        for (state, term) in terms {
            match sums.get_mut(places[state] as usize) {
                Some(sum) => *sum += &term,
                None => {
                    places[state] = sums.len() as u32;
                    sums.push(term);
                }
            }
        }
        for place in
            places.iter_mut().filter(|place| sums.get(**place as usize).is_some_and(Zero::is_zero))
        {
            *place = NO_ENTRY;
        }
        if model.has_parameters() {
            return Self { places, formulas: sums, ..Self::default() };
        }
        let denominators = sums.iter().map(|sum| sum.number().denominator());
        let scale =
            denominators.filter(|own| !own.is_one()).fold(UBig::ONE, |scale, own| lcm(&scale, own));
        let scaled = |sum: &Formula| &scale / sum.number().denominator() * sum.number().numerator();
        Self { places, integers: sums.iter().map(scaled).collect(), scale, ..Self::default() }
    }

    #[inline]
    fn place(&self, state: usize) -> Option<usize> {
        self.places.get(state).filter(|&&place| place != NO_ENTRY).map(|&place| place as usize)
    }

    #[inline]
    pub(crate) fn get<C: Scalar>(&self, state: usize) -> Option<C> {
        let place = self.place(state)?;
        Some(C::choose(|| self.integers[place].clone(), || self.formulas.get(place)))
    }
}
