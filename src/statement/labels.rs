//! The few words that a page adds to a statement.

use crate::base::locale::Locale;

pub struct Labels {
    pub time_limit: String,
    pub memory_limit: String,
    pub subtasks: String,
    pub group: String,
    pub points: String,
    pub needs: String,
    pub sample: String,
    pub input: String,
    pub output: String,
    pub arguments: String,
    pub judge: String,
    pub program: String,
    pub pass: String,
    pub cut_short: String,
    pub interaction: String,
    pub notes: String,
    pub scoring: String,
    pub constraints: String,
    pub implementation: String,
    pub explanation: String,
    pub figure: String,
    pub table: String,
    pub problem: String,
}

impl Labels {
    /// Returns the labels in a statement's language, or else in English. A statement that does not
    /// name its language gets the reader's.
    pub fn of(language: Option<&str>) -> Self {
        let locale = language.map_or(Some(Locale::current()), Locale::of_code).unwrap_or_default();
        let heading = |id| locale.heading(id).to_owned();
        Self {
            time_limit: heading("Time limit"),
            memory_limit: heading("Memory limit"),
            subtasks: heading("Subtasks"),
            group: heading("Group"),
            points: heading("Points"),
            needs: heading("Needs"),
            sample: heading("Sample"),
            input: heading("Input"),
            output: heading("Output"),
            arguments: heading("Arguments"),
            judge: heading("Judge"),
            program: heading("Your program"),
            pass: heading("Pass"),
            cut_short: heading("Only the start is shown."),
            interaction: heading("Interaction"),
            notes: heading("Notes"),
            scoring: heading("Scoring"),
            constraints: heading("Constraints"),
            implementation: heading("Implementation"),
            explanation: heading("Explanation"),
            figure: heading("Figure"),
            table: heading("Table"),
            problem: heading("Problem"),
        }
    }
}
