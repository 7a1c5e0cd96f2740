//! The flags that say how a result table is written. `count`, `estimate`, `table` and `job merge` share them.

use clap::Args;
use indexmap::IndexSet;
use lockcount::{Question, Result};
use strum::VariantArray;

use super::args::formats;
use super::console::{Quiet, print, say};
use crate::report::{self, Digits, Format, Style};
use crate::table::ResultTable;
use Format::{Bfile, Latex, Markdown, Svg, Text};

/// The cost of this many unknown counts is told.
const MAX_OBSTACLES: usize = 5;

#[derive(Args)]
#[command(next_help_heading = "Style")]
pub struct StyleFlags {
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(Format::VARIANTS), ignore_case = true)]
    format: Format,
    /// In text, Markdown and LaTeX: all, grouped, or how many to round longer counts to
    #[arg(long, value_name = "HOW", value_parser = digits)]
    digits: Option<Digits>,
    /// Leave every sentence to the paper's caption; the notes go to stderr and into comments
    #[arg(long)]
    no_title: bool,
    /// Show a feature in ranges of N values, such as 0..9 and 10..19
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    bin: Option<u32>,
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

impl StyleFlags {
    /// `is_wide` is a flag of `table` alone.
    pub fn style(&self, is_wide: bool) -> Result<Style> {
        let format = self.format;
        let is_for_reading = matches!(format, Text | Markdown | Latex);
        for (flag, is_given, applies) in [
            ("--digits", self.digits.is_some(), is_for_reading),
            ("--wide", is_wide, is_for_reading),
            ("--no-title", self.no_title, is_for_reading || format == Svg),
            ("--bin", self.bin.is_some(), format != Bfile),
            ("--offset", self.offset.is_some(), format == Bfile),
        ] {
            if is_given && !applies {
                invalid!("{flag} does not apply to --format {format}; drop one of them");
            }
        }
        let digits = self.digits.unwrap_or(Digits::All);
        let offset = self.offset.map(|offset| offset as usize);
        Ok(Style { format, digits, has_title: !self.no_title, is_wide, offset })
    }

    /// Fails if the format has no place for shares that were asked for.
    pub fn admit_shares(&self, has_shares: bool) -> Result<()> {
        if has_shares && matches!(self.format, Bfile | Svg) {
            invalid!("--share does not apply to --format {}; drop one of them", self.format);
        }
        Ok(())
    }

    /// The question, with its values in the ranges that were asked for. Fails if the format cannot show it.
    pub fn binned(&self, question: &Question) -> Result<Question> {
        if self.format == Bfile && question.second_axis().is_some() {
            invalid!(
                "a b-file has one index, and this table has two; give one --by, or choose another --format"
            );
        }
        if self.bin.is_some() && question.axes().all(|axis| !axis.is_feature()) {
            invalid!("--bin gathers the values of a feature; add one, such as --by stroke, or drop it");
        }
        Ok(question.clone().with_bins(self.bin.map_or(1, u64::from)))
    }
}

pub fn print_table(result_table: &ResultTable, style: Style, quiet: Quiet) -> Result<()> {
    let output = report::render(result_table, style);
    for warning in &output.warnings {
        say(warning);
    }
    for note in &output.notes {
        quiet.note(note);
    }
    let obstacles: IndexSet<&str> = result_table.obstacles().collect();
    for obstacle in obstacles.iter().take(MAX_OBSTACLES) {
        quiet.note(obstacle);
    }
    if obstacles.len() > MAX_OBSTACLES {
        quiet.note(&format!("{} more are unknown.", obstacles.len() - MAX_OBSTACLES));
    }
    if !obstacles.is_empty() && !result_table.series[0].problem().is_up_to_symmetry() {
        quiet.note("--estimate gives a marked estimate in place of an unknown count.");
    }
    print(&output.text)
}
