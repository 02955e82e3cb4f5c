//! Shortens the way to a bug until no step can be dropped, and its texts are short.

use std::time::Duration;

use llm_schema::{Action, Text};

use super::Move;
use crate::Error;

/// Replays some moves. If the bug shows, it gives those that were carried out up to then.
pub(super) type Trial<'a> = dyn FnMut(&[Move]) -> Result<Option<Vec<Move>>, Error> + 'a;

/// `moves` must show the bug, and so does the result.
pub(super) fn shrink(mut moves: Vec<Move>, trial: &mut Trial<'_>) -> Result<Vec<Move>, Error> {
    loop {
        moves = drop_steps(moves, trial)?;
        let dropped = moves.clone();

        // A shorter text may make a step needless, as when it no longer has to be corrected.
        moves = simplify_steps(moves, trial)?;
        if moves == dropped {
            return Ok(moves);
        }
    }
}

/// Drops ever smaller runs of moves, until no single one, and no two in a row, can go.
fn drop_steps(mut moves: Vec<Move>, trial: &mut Trial<'_>) -> Result<Vec<Move>, Error> {
    let mut size = moves.len().div_ceil(2);

    while size > 0 {
        let before = moves.len();
        let mut start = 0;

        while start < moves.len() {
            let rest = [&moves[..start], &moves[moves.len().min(start + size)..]].concat();
            match trial(&rest)? {
                Some(shorter) => moves = shorter,
                // Opening a page and leaving it again can only go together, wherever they stand.
                None if size == 2 => start += 1,
                None => start += size,
            }
        }

        size = match size {
            1 if moves.len() < before => 2,
            3 => 2,
            _ => (size / 2).min(moves.len()),
        };
    }
    Ok(moves)
}

fn simplify_steps(mut moves: Vec<Move>, trial: &mut Trial<'_>) -> Result<Vec<Move>, Error> {
    let mut place = 0;

    'steps: while place < moves.len() {
        for action in simpler(&moves[place].action) {
            let mut candidate = moves.clone();
            candidate[place].action = action;

            if let Some(simpler) = trial(&candidate)? {
                moves = simpler;
                continue 'steps;
            }
        }
        place += 1;
    }
    Ok(moves)
}

/// Actions like `action` but simpler, the simplest first.
fn simpler(action: &Action) -> Vec<Action> {
    match action {
        Action::Type(target, Text::Literal(text)) => shorter(text)
            .into_iter()
            .map(|text| Action::Type(target.clone(), text.into()))
            .collect(),
        Action::Wait(duration) => {
            let waits =
                [1, 5].map(Duration::from_secs).into_iter().filter(|shorter| shorter < duration);
            waits.map(Action::Wait).collect()
        }
        _ => Vec::new(),
    }
}

/// Where length is what matters, cutting a quarter at a time stops well before the threshold, so
/// that the bug is still plain to see.
fn shorter(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let length = chars.len();

    let odd = chars.iter().find(|c| !c.is_ascii()).map(char::to_string);
    let runs = [0..1, 0..length / 2, length / 2..length, 0..length * 3 / 4];
    let runs = runs.into_iter().filter_map(|run| chars.get(run)).map(String::from_iter);

    let mut texts: Vec<String> =
        ["a".to_owned(), "1".to_owned()].into_iter().chain(odd).chain(runs).collect();
    texts.retain(|shorter| (1..length).contains(&shorter.chars().count()));
    texts.dedup();
    texts
}
