//! The values of `exercise`.

use super::{Value, choice};

choice! {
    ExerciseKind {
        Winner = "winner", Count = "count", Worst = "worst", Best = "best",
        Survivors = "survivors", Break = "break", Program = "program",
        Value = "value", Formula = "formula", Text = "text",
    }
}
