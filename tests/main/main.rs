//! The integration tests, in one binary.

mod advice;
#[cfg(feature = "binary-formats")]
mod binary_formats;
#[cfg(feature = "cli")]
mod cases;
mod checkers;
mod choices;
#[cfg(feature = "cli")]
mod command_line;
mod decimals;
#[cfg(feature = "cli")]
mod docs;
#[cfg(feature = "cli")]
mod expressions;
#[cfg(feature = "cli")]
mod fitting;
mod formats;
mod games;
mod generation;
mod known;
mod language;
mod layers;
#[cfg(all(feature = "cli", unix))]
mod output;
#[cfg(feature = "cli")]
mod pages;
mod parameters;
mod payoffs;
mod questions;
mod rates;
#[cfg(feature = "cli")]
mod read_flags;
mod reading;
mod rewards;
mod round_trips;
mod sensitivity;
mod solver;
mod states;
mod studies;
mod support;
mod threads;
mod writing;
