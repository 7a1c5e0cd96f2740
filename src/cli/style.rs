//! The flags that fit a table or a picture to where it is going.

use clap::Args;

use super::console::{print, say};
use crate::error::{Result, invalid};
use crate::report::{Digits, Format, Style};

/// The most characters that the OEIS takes in a term of a b-file.
const OEIS_CHARACTERS: usize = 1000;

#[derive(Args)]
#[command(next_help_heading = "Style")]
pub struct StyleFlags {
    /// In text, Markdown and LaTeX: all, grouped, or how many to round longer counts to
    #[arg(long, value_name = "HOW", value_parser = digits)]
    digits: Option<Digits>,
    /// Leave the title to the paper's caption
    #[arg(long)]
    no_title: bool,
    /// The first index of a b-file
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

fn digits(text: &str) -> Result<Digits, String> {
    match (text.to_lowercase().as_str(), text.parse()) {
        ("all", _) => Ok(Digits::All),
        ("grouped", _) => Ok(Digits::Grouped),
        (_, Ok(kept @ 1..)) => Ok(Digits::Significant(kept)),
        _ => Err("give all, grouped, or a number from 1".to_owned()),
    }
}

pub fn is_for_reading(format: Format) -> bool {
    matches!(format, Format::Text | Format::Markdown | Format::Latex)
}

impl StyleFlags {
    pub fn style(&self, format: Format) -> Result<Style> {
        for (flag, is_given, applies) in [
            ("--digits", self.digits.is_some(), is_for_reading(format)),
            ("--no-title", self.no_title, is_for_reading(format) || format == Format::Svg),
            ("--offset", self.offset.is_some(), format == Format::Bfile),
        ] {
            if is_given && !applies {
                invalid!("{flag} does not apply to --format {}; drop one of them", format.name());
            }
        }
        Ok(Style {
            format,
            digits: self.digits.unwrap_or(Digits::All),
            has_title: !self.no_title,
            offset: self.offset.map(|offset| offset as usize),
        })
    }
}

/// Prints a result, and warns if it is a b-file that the OEIS would not take.
pub fn print_styled(result: &str, style: Style) -> Result<()> {
    let terms = result
        .lines()
        .filter(|line| style.format == Format::Bfile && !line.starts_with('#'))
        .filter_map(|line| line.split_once(' '));
    let too_long: Vec<&str> =
        terms.filter(|(_, term)| term.len() > OEIS_CHARACTERS).map(|(index, _)| index).collect();
    if let Some(first) = too_long.first() {
        say(&format!(
            "warning: {} terms, from index {first}, are above the OEIS's limit of {OEIS_CHARACTERS} characters",
            too_long.len()
        ));
    }
    print(result)
}
