//! The `absorb` command line. It parses arguments, calls the library and words its remedies as flags.

mod commands;
mod doomsday;
mod flattened;
mod input;
mod output;
mod progress;
mod rendering;
mod starts;
mod study;
mod terminal;
mod tips;
mod wording;

use std::ffi::OsString;
use std::io;

pub use doomsday::doomsday;

use clap::{CommandFactory, Parser, Subcommand};
use commands::question::{Asking, NoStarts};
use commands::{best, convert, explain, fit, graph, report, sample, verify};
use starts::Initial;

use crate::analysis::{
    CheckOptions, PassageOptions, ReachOptions, SensitivityOptions, SolveOptions,
    StationaryOptions, StepOptions, TimeOptions, TotalOptions, TuneOptions, VisitsOptions,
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

// Only the chosen command's arguments are set up, as all of them would take a tenth of a short run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Where the chain ends, and after how many steps
    #[command(after_help = "Example:\n  absorb solve dungeon.csv --from Lobby --variance")]
    Solve(Asking<SolveOptions>),
    /// How often each transient state is visited: the rows of N
    #[command(after_help = "Example:\n  absorb visits dungeon.csv --from Lobby")]
    Visits(Asking<VisitsOptions>),
    /// The chance of reaching some states, and the mean time to get there
    #[command(
        after_help = "Example:\n  absorb reach biomes.csv --from Field --target Water --avoid Forest --steps"
    )]
    Reach(Asking<ReachOptions>),
    /// The chance of finishing within K steps, and quantiles of the time
    #[command(
        after_help = "Example:\n  absorb time dungeon.csv --from Lobby --within 5 --quantile 0.9"
    )]
    Time(Asking<TimeOptions>),
    /// The distribution after K steps
    ///
    /// With just one K, a file that has no start of its own needs --from, --initial or --all.
    #[command(after_help = "Example:\n  absorb step biomes.csv --from Field -k 0..10 --wide")]
    Step(Asking<StepOptions>),
    /// The expected total of a reward over K moves or for ever, perhaps with a discount
    ///
    /// The total does not stop at an outcome: a state with no moves stays where it is, and goes on earning.
    #[command(
        after_help = "Example:\n  absorb total cohort.json --reward cost --reward qalys --within 30 --discount-rate 3%"
    )]
    Total(Asking<TotalOptions>),
    /// The long-run (steady-state) share of each state, for each closed class
    #[command(after_help = "Example:\n  absorb stationary biomes.csv")]
    Stationary(Asking<StationaryOptions, NoStarts>),
    /// The mean number of steps from each state to each other
    ///
    /// Without a start among the options, it answers from every state, even if the file has a start.
    #[command(after_help = "Example:\n  absorb passage biomes.csv --wide")]
    Passage(Asking<PassageOptions>),
    /// Which move, state, label or parameter matters most to an answer, or how sure it is
    ///
    /// The answer is the chance of reaching a target, the mean steps or reward until the target or an outcome, or a
    /// reward within a horizon, with a discount or in the long run.
    #[command(after_help = "Example:\n  absorb sensitivity dungeon.csv --from Lobby --target Boss")]
    Sensitivity(Asking<SensitivityOptions>),
    /// The best actions in a decision process, for one player or two, and their value
    Best(best::Best),
    /// The value of a parameter that gives a wanted chance, time or total
    ///
    /// The objective is proved to reach V among the values that round to the answer, which has six digits by default.
    #[command(
        after_help = "Example:\n  absorb tune drop.csv --from go --find p=0..1 --target won --within 50 --equal 0.5"
    )]
    Tune(Asking<TuneOptions>),
    /// Check properties in PRISM's language, such as P=? [ F "won" ]
    Verify(verify::Verify),
    /// Draw seeded runs, one on each line
    ///
    /// With no start in the file or the options, runs start from the first state.
    Sample(sample::Sample),
    /// Count the moves in example sequences, and write them as a chain
    Fit(fit::Fit),
    /// Classes, run lengths, long-run shares, and the usual mistakes
    #[command(after_help = "Example:\n  absorb check biomes.csv --from Field")]
    Check(Asking<CheckOptions, Initial>),
    /// Work a small chain step by step, as a textbook would
    Explain(explain::Explain),
    /// Draw the chain, as Graphviz's DOT or as SVG
    Graph(graph::Graph),
    /// Write one web page with the diagram, the answers and some runs
    Report(report::Report),
    /// Write a chain in another format
    Convert(convert::Convert),
    /// Print a script that completes absorb's commands in a shell
    #[command(
        after_help = "Example:\n  absorb completions bash > ~/.local/share/bash-completion/completions/absorb"
    )]
    Completions { shell: clap_complete::Shell },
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
        Command::Best(command) => command.run(),
        Command::Tune(command) => command.run(),
        Command::Verify(command) => command.run(),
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
            tips::improve(&mut error, Arguments::command());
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
