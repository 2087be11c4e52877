//! A page with some curves in one plot, and their numbers in a table.

use super::chart::COLOURS;
use crate::Numeric;
use crate::number::numeric::Convert;
use crate::present::Cell;
use crate::present::numbers::short_decimal;
use crate::present::pictures::template::fill;
use crate::present::pictures::{Diagram, shown};
use serde_json::{Value, json};

/// The plot's size inside its margins.
const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 300.0;

/// The most rows of the table, and the most points that get a dot.
const MAX_ROWS: usize = 41;

pub(super) struct Curves {
    /// What is measured across, and what the page says of the curves.
    pub(super) across: String,
    pub(super) heading: String,
    pub(super) aside: String,
    /// Ascending, each with its text.
    pub(super) positions: Vec<(f64, String)>,
    /// Each curve's name, and its figure at each position.
    pub(super) curves: Vec<(String, Vec<Cell>)>,
}

/// Round numbers that cover a range, and where each number stands from 0 to 1.
struct Scale {
    ticks: Vec<f64>,
}

impl Scale {
    fn covering(values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = (
            values.clone().reduce(f64::min).unwrap_or(0.0),
            values.reduce(f64::max).unwrap_or(1.0),
        );
        let least = ((high - low).max(1e-9 * high.abs()).max(1e-300)) / 6.0;
        let power = 10_f64.powf(least.log10().floor());
        let gap = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|digit| digit * power)
            .find(|&gap| gap >= least)
            .unwrap_or(10.0 * power);
        let first = (low / gap + 1e-9).floor();
        let count = ((high / gap - 1e-9).ceil() - first).clamp(1.0, 8.0) as u8;
        Self { ticks: (0..=count).map(|tick| (first + f64::from(tick)) * gap).collect() }
    }

    fn place(&self, value: f64) -> f64 {
        (value - self.ticks[0]) / (self.ticks[self.ticks.len() - 1] - self.ticks[0])
    }

    fn marks(&self, at: impl Fn(f64) -> String) -> Vec<Value> {
        let text =
            |tick: f64| format!("{tick:.11e}").parse().map_or(tick, |round: f64| round + 0.0);
        self.ticks.iter().map(|&tick| json!({"at": at(tick), "text": format!("{:?}", text(tick)).trim_end_matches(".0")})).collect()
    }
}

fn size(cell: &Cell) -> Option<f64> {
    let Cell::Number(number) = cell else { return None };
    Some(number.as_f64()).filter(|size| size.abs() < 1e300)
}

impl Curves {
    pub(super) fn page(&self, title: &str, diagram: Option<&Diagram>) -> String {
        let across = Scale::covering(self.positions.iter().map(|(position, _)| *position));
        let up = Scale::covering(self.curves.iter().flat_map(|(_, cells)| cells).filter_map(size));
        let (x, y) = (
            |value| format!("{:.1}", WIDTH * across.place(value)),
            |value| format!("{:.1}", HEIGHT * (1.0 - up.place(value))),
        );
        let curve = |((name, cells), colour): (&(String, Vec<Cell>), _)| {
            let points = Vec::from_iter(
                self.positions
                    .iter()
                    .zip(cells)
                    .map(|((position, _), cell)| Some([x(*position), y(size(cell)?)])),
            );
            // A figure that is no number breaks the curve.
            let pieces = points.split(Option::is_none).map(|piece| {
                Vec::from_iter(piece.iter().flatten().map(|point| point.join(","))).join(" ")
            });
            let dots = Vec::from_iter(points.iter().flatten().filter(|_| points.len() <= MAX_ROWS));
            json!({"name": shown(name), "colour": colour, "pieces": Vec::from_iter(pieces), "dots": dots})
        };
        let text = |cell: &Cell| match cell {
            Cell::Number(number) => short_decimal(number.view()),
            Cell::Infinite => "infinite".into(),
            _ => "undefined".into(),
        };
        let (last, apart) =
            (self.positions.len() - 1, (self.positions.len() - 1).div_ceil(MAX_ROWS - 1).max(1));
        let row = |at: usize| json!({"name": self.positions[at].1, "cells": Vec::from_iter(self.curves.iter().map(|(_, cells)| text(&cells[at])))});
        let values = json!({
            "title": shown(title),
            "heading": self.heading,
            "aside": self.aside,
            "across": shown(&self.across),
            "columns": across.marks(x),
            "levels": up.marks(y),
            "curves": Vec::from_iter(self.curves.iter().zip(COLOURS).map(curve)),
            "rows": Vec::from_iter((0..last).step_by(apart).chain([last]).map(row)),
            "apart": apart,
            "diagram": diagram.map(Diagram::to_svg),
            "remark": diagram.and_then(Diagram::remark),
        });
        fill(concat!(include_str!("head.html"), include_str!("curves.html")), values)
    }
}
