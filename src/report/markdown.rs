//! Tables as GitHub's Markdown.

use super::Table;

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\`*_[]<>|&~$#".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn render(table: &Table) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let alignment: String =
        table.columns.iter().map(|column| if column.is_numbers { "---:|" } else { "---|" }).collect();
    let rows: String = table.rows.iter().chain(&table.total).map(line).collect();
    let notes: String = table.notes.iter().map(|note| format!("\n{}\n", escape(note))).collect();
    let title = table.title.as_ref().map(|title| escape(title) + "\n\n").unwrap_or_default();
    format!("{title}{}|{alignment}\n{rows}{notes}", line(&table.header()))
}
