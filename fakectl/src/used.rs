//! What a user's tests rested on: the behaviours behind the answers that they got.

use observations::{Grade, Ledger};

pub struct Used<'a>(Vec<&'a observations::Behaviour>);

impl<'a> Used<'a> {
    pub fn new(ids: &[&str], ledger: &'a Ledger) -> Self {
        Self(ids.iter().filter_map(|id| ledger.get(id)).collect())
    }

    fn of_grade(&self, grade: Grade) -> impl Iterator<Item = &&observations::Behaviour> {
        self.0.iter().filter(move |behaviour| behaviour.grade() == grade)
    }

    pub fn has_guesses(&self) -> bool {
        self.of_grade(Grade::Guess).next().is_some()
    }
}

impl std::fmt::Display for Used<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let counts =
            Grade::ALL.into_iter().rev().map(|grade| (self.of_grade(grade).count(), grade));
        let counts: Vec<_> = counts
            .filter(|(count, _)| *count > 0)
            .map(|(count, grade)| format!(", {count} {grade}"))
            .collect();
        write!(formatter, "behaviours used: {} in all{}", self.0.len(), counts.concat())?;
        self.of_grade(Grade::Guess)
            .try_for_each(|guess| write!(formatter, "\n  guess {}: {}", guess.id, guess.says))
    }
}
