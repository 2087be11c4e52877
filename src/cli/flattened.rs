//! The library's own structs of options, as a command's arguments.

use clap::{ArgMatches, Args, Command, Error, FromArgMatches};

/// clap would put such a struct's documentation in place of the command's summary.
pub(crate) struct Flattened<T>(pub(crate) T);

impl<T: Args> Args for Flattened<T> {
    fn augment_args(command: Command) -> Command {
        let (about, long_about) = (command.get_about().cloned(), command.get_long_about().cloned());
        let command = T::augment_args(command).about(None).long_about(None);
        long_about
            .into_iter()
            .fold(about.into_iter().fold(command, Command::about), Command::long_about)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: FromArgMatches> FromArgMatches for Flattened<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        T::from_arg_matches(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.0.update_from_arg_matches(matches)
    }
}
