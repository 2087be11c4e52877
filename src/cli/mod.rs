//! The `absorb` command line. It parses arguments, calls the library and words its remedies as flags.

mod commands;
mod doomsday;
mod horizons;
mod input;
mod output;
mod progress;
mod rendering;
mod starts;
mod terminal;
mod tips;
mod wording;

use std::ffi::OsString;
use std::io;

pub use doomsday::doomsday;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{
    check, convert, explain, fit, graph, passage, reach, report, sample, sensitivity, solve,
    stationary, step, time, total, visits,
};

/// Exact answers about Markov chains: where they end, how long they take and how often they visit
/// each state.
#[derive(Parser)]
#[command(name = "absorb", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  echo '[[9, 1], [0, 0]]' | absorb solve -\n\nEach command's --help has an example of its own."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Visits(visits::Visits),
    Reach(reach::Reach),
    Time(time::Time),
    Step(step::Step),
    Total(total::Total),
    Stationary(stationary::Stationary),
    Passage(passage::Passage),
    Sensitivity(sensitivity::Sensitivity),
    Sample(sample::Sample),
    Fit(fit::Fit),
    Check(check::Check),
    Explain(explain::Explain),
    Graph(graph::Graph),
    Report(report::Report),
    Convert(convert::Convert),
    /// Print a script that completes absorb's commands in a shell
    #[command(
        after_help = "Example:\n  absorb completions bash > ~/.local/share/bash-completion/completions/absorb"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn execute(arguments: Arguments) -> anyhow::Result<()> {
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match arguments.command {
        Command::Solve(command) => command.run(),
        Command::Visits(command) => command.run(),
        Command::Reach(command) => command.run(),
        Command::Time(command) => command.run(),
        Command::Step(command) => command.run(),
        Command::Total(command) => command.run(),
        Command::Passage(command) => command.run(),
        Command::Stationary(command) => command.run(),
        Command::Sensitivity(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Fit(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Graph(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "absorb", &mut script);
            output::write_to(None, |output| Ok(output.write_all(&script)?))
        }
    }
}

/// Runs the `absorb` command, and gives its exit status. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(mut error) => {
            tips::improve(&mut error, &Arguments::command());
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let Err(error) = execute(arguments) else { return 0 };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return 0;
    }
    match error.downcast_ref::<crate::Error>() {
        Some(error) => terminal::error(error.worded(wording::action)),
        None => terminal::error(format_args!("{error:#}")),
    }
    1
}
