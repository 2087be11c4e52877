//! Decision processes.

mod brute_force;
mod files;
mod large;
mod oracle;
