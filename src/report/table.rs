//! The one table type.

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// Numbers are aligned right, and words left.
    pub is_numbers: bool,
}

impl Column {
    pub fn words(name: &str) -> Self {
        Self { name: name.to_owned(), is_numbers: false }
    }

    pub fn numbers(name: &str) -> Self {
        Self { name: name.to_owned(), is_numbers: true }
    }
}

/// Every row has a cell for each column. Cells are plain text, which each format escapes.
#[derive(Default)]
pub struct Table {
    pub title: Option<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    /// The rows below a rule: the total, and perhaps the mean.
    pub total: Vec<Vec<String>>,
    /// Sentences to go below.
    pub notes: Vec<String>,
}

impl Table {
    pub fn header(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// Removes the columns that are empty in every row.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().chain(&self.total).all(|row| row[column].is_empty()) {
                self.columns.remove(column);
                self.rows.iter_mut().chain(&mut self.total).for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }
}
