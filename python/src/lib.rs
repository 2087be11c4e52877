//! The native part of the Python package. It converts values to and from the library's, and holds no
//! mathematics, parsing or rendering. `python/absorb` gives it its public face.

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter: build with `--profile python`");

mod answer;
mod arrays;
mod cells;
mod error;
mod explore;
mod fitting;
mod formula;
mod grids;
mod listing;
mod model;
mod names;
mod numbering;
mod options;
mod packing;
mod policy;
mod reading;
mod request;
mod runs;
mod scalars;
mod scenarios;
mod starts;
mod sweeps;
mod verifying;
mod wording;
mod work;

use pyo3::prelude::*;

/// It keeps freed memory. Page faults are otherwise over a third of the time of a dense matrix.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::{Entries, Records};
    #[pymodule_export]
    use crate::arrays::{from_array, from_choices};
    #[pymodule_export]
    use crate::error::Error;
    #[pymodule_export]
    use crate::explore::{explore, from_moves};
    #[pymodule_export]
    use crate::fitting::{fit_frame, fit_sequences, fit_text};
    #[pymodule_export]
    use crate::formula::Formula;
    #[pymodule_export]
    use crate::grids::OwnedGrid;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::packing::Packed;
    #[pymodule_export]
    use crate::policy::Plan;
    #[pymodule_export]
    use crate::reading::{from_bytes, from_file, from_frame, from_rows};
    #[pymodule_export]
    use crate::sweeps::Swept;
    #[pymodule_export]
    use crate::verifying::verify;
    #[pymodule_export]
    use crate::work::{forget_threads, set_threads};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs `absorb` or `doomsday`, and gives its exit status.
    #[pyfunction]
    fn run_command(name: &str, arguments: Vec<OsString>) -> u8 {
        let arguments = [name.into()].into_iter().chain(arguments);
        let status = match name {
            "doomsday" => absorb::cli::doomsday(arguments),
            _ => absorb::cli::run(arguments),
        };
        // Only a Rust program does this as it ends.
        _ = std::io::stdout().flush();
        status
    }
}
