//! What a count would cost.

use super::json::{self, object};
use crate::count::Plan;
use crate::problem::Heading;
use crate::units::{bytes, duration};

/// The plan that needs the most memory, and what holds for all counts of the command together.
pub struct Summary {
    pub plan: Plan,
    pub memory_bytes: f64,
    pub seconds: f64,
    pub refusal: Option<String>,
}

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> serde_json::Value {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

impl Summary {
    pub fn json(&self, heading: &Heading) -> String {
        let design = self.plan.sweep();
        let fields = object! {
            "engine": self.plan.engine().to_string(),
            "word": self.plan.word(),
            "passes": design.map_or(1, |design| design.recipe.moduli.len()),
            "spare_modulus": design.is_some_and(|design| design.spare),
            "cut": design.map_or(0, |design| design.recipe.split.cut.len()),
            "cut_work_factor": design.map_or(1.0, |design| design.cut_growth),
            "shards": whole(design.map_or(1.0, |design| design.shards)),
            "threads": self.plan.threads(),
            "memory_bytes": whole(self.memory_bytes),
            "seconds": self.seconds.min(f64::MAX),
            "refusal": self.refusal.clone(),
        };
        json::heading(heading).and(fields).render()
    }

    pub fn text(&self, heading: &Heading) -> String {
        let mut lines = vec![("engine", self.plan.engine().to_string()), ("word", self.plan.word())];
        match self.plan.sweep() {
            None => lines.push(("passes", "1".to_owned())),
            Some(design) => {
                let spare = if design.spare { ", one of them with a spare modulus" } else { "" };
                lines.push(("passes", format!("{}{spare}", design.recipe.moduli.len())));
                let cut = match design.recipe.split.cut.len() {
                    0 => "none".to_owned(),
                    dots => format!("{dots} dots, which makes {:.1} times the work", design.cut_growth),
                };
                let longest = duration(design.longest_shard_seconds);
                lines.extend([
                    ("cut", cut),
                    ("shards", format!("{:.0}, the longest about {longest}", design.shards)),
                ]);
            }
        }
        lines.push(("memory", format!("{} at the peak", bytes(self.memory_bytes))));
        lines.push((
            "time",
            format!("about {} with --threads {}", duration(self.seconds), self.plan.threads()),
        ));
        let lines: String = lines.into_iter().map(|(name, value)| format!("{name:8}{value}\n")).collect();
        let refusal =
            self.refusal.as_ref().map(|refusal| format!("\n`count` would refuse this here:\n{refusal}\n"));
        format!("{}\n{lines}{}", heading.title(), refusal.unwrap_or_default())
    }
}
