//! `lockcount completions` and `lockcount man`

use std::iter;

use clap_complete::Shell;
use clap_mangen::Man;
use lockcount::Result;

use super::console::{output_error, print};

pub fn completions(shell: Shell, cli: clap::Command) -> Result<()> {
    // The short form, `lockcount 5x5 --…`, takes the flags of `count`.
    let count = cli.find_subcommand("count").expect("it is a command").clone();
    let mut cli = cli.args(count.get_arguments().filter(|argument| !argument.is_positional()));
    let mut script = vec![];
    clap_complete::generate(shell, &mut cli, "lockcount", &mut script);
    let script = String::from_utf8_lossy(&script);
    // These two take the first word for the command, so they are told that a grid stands for `count`.
    print(&match shell {
        Shell::Zsh => script.replacen("(count)", "(count|[0-9]*)", 1),
        Shell::Fish => script.replacen("echo $argv[1]", "string replace -r '^[0-9].*' count -- $argv[1]", 1),
        _ => script.into_owned(),
    })
}

/// Prints one page, with a section for each command.
pub fn man_page(cli: clap::Command) -> Result<()> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let mut page = vec![];
    Man::new(cli.clone()).render(&mut page).map_err(output_error)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();
    // The commands are sections of this page, and have none of their own to cite.
    for name in cli.get_subcommands().map(clap::Command::get_name) {
        page = page.replace(&format!("lockcount\\-{name}(1)"), &format!("lockcount {name}"));
    }
    let commands =
        cli.get_subcommands().flat_map(|command| iter::once(command).chain(command.get_subcommands()));
    for command in commands {
        let mut section = vec![];
        let man = Man::new(command.clone());
        let parts = [
            Man::render_description_section,
            Man::render_synopsis_section,
            Man::render_options_section,
            Man::render_extra_section,
        ];
        parts.iter().try_for_each(|render| render(&man, &mut section)).map_err(output_error)?;
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        page += &format!(".SH \"{name}\"\n{}", String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS "));
    }
    print(&page.replace(" EXTRA\n", " EXAMPLES\n"))
}
