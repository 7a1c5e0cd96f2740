//! The one table type.

#[derive(Clone, Copy)]
pub enum Column {
    /// Aligned left.
    Words(&'static str),
    /// Aligned right.
    Numbers(&'static str),
}

impl Column {
    pub fn name(self) -> &'static str {
        match self {
            Self::Words(name) | Self::Numbers(name) => name,
        }
    }

    pub fn is_numbers(self) -> bool {
        matches!(self, Self::Numbers(_))
    }
}

/// Every row has a cell for each column. Cells are plain text, which each format escapes.
#[derive(Default)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    pub total: Option<Vec<String>>,
    /// Sentences to go below.
    pub notes: Vec<String>,
}

impl Table {
    pub fn header(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name().to_owned()).collect()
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
