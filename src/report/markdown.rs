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
        table.columns.iter().map(|column| if column.is_numbers() { "---:|" } else { "---|" }).collect();
    let rows: String = table.rows.iter().chain(&table.total).map(line).collect();
    let notes: String = table.notes.iter().map(|note| format!("\n{}\n", escape(note))).collect();
    format!("{}\n\n{}|{alignment}\n{rows}{notes}", escape(&table.title), line(&table.header()))
}
