//! The arithmetic of many scenarios at once. A chain's weights stay formulas, and each value has a float and a bound on its
//! error for every scenario. So a question's own calculation runs once, and only its sums and products are repeated.

mod arithmetic;
mod ball;
mod values;

pub(crate) use arithmetic::Balls;
pub(crate) use ball::Ball;
