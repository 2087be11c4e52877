//! Tips for an option that a command does not take.

use clap::Command;
use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

/// Replaces clap's tips, which take the option for a file's name or for one that is spelled alike.
pub(super) fn improve(error: &mut Error, mut program: Command) {
    let option = match (error.kind(), error.get(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, Some(ContextValue::String(option))) => option.clone(),
        _ => return,
    };
    error.remove(ContextKind::Suggested);
    let is_cut_short = error
        .get(ContextKind::SuggestedArg)
        .is_some_and(|similar| similar.to_string().starts_with(&option));
    program.build();
    if let Some(tip) = tip(&option, &program).filter(|_| !is_cut_short) {
        // The usage is that of the option which clap had in mind.
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}

fn tip(option: &str, program: &Command) -> Option<String> {
    let commands = program.get_subcommands().filter(|command| takes(command, option));
    let names = commands.map(Command::get_name).collect::<Vec<_>>().join(", ");
    match option {
        _ if names.is_empty() => None,
        "-o" | "--output" => Some(format!(
            "redirect the output with '> FILE', since '{option}' is only for: {names}"
        )),
        _ => Some(format!("'{option}' goes after one of these commands: {names}")),
    }
}

fn takes(command: &Command, option: &str) -> bool {
    command.get_arguments().any(|argument| {
        argument.get_long().is_some_and(|long| option == format!("--{long}"))
            || argument.get_short().is_some_and(|short| option == format!("-{short}"))
    })
}
