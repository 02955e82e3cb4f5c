//! Finds boards: grids of cells that have one size. Reads which cells stand out, and names them by
//! row and column where what they show does not tell them apart.

use llm_schema::{Naming, Node, Rect, Role, Screen};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Place, Rename};

/// The fewest rows, and the fewest columns, of a board.
const FEWEST: usize = 3;
/// The most that one side of a cell is longer than the other. A wider one is a field of a table.
const MOST_OBLONG: f32 = 2.0;
/// The most characters of a label at the edge of a board, or of the text of a cell.
const LONGEST_MARK: usize = 3;

/// One row of a board.
struct Line<'a> {
    /// The node that fills each cell.
    cells: Vec<usize>,
    /// The room of its first cell.
    first: Rect,
    label: Option<&'a str>,
}

pub(super) fn renames(screen: &Screen, places: &[Place]) -> Vec<Rename> {
    let mut renames = Vec::new();
    for parent in 0..places.len() {
        if screen.subtree(parent).len() <= FEWEST * FEWEST {
            continue;
        }
        let rows = rows(screen, parent);
        let lines: Vec<Option<Line<'_>>> = rows.iter().map(|row| line(screen, row)).collect();

        let mut start = 0;
        for run in lines.chunk_by(|a, b| a.as_ref().zip(b.as_ref()).is_some_and(is_aligned)) {
            let end = start + run.len();
            if run.len() >= FEWEST {
                let edges = [rows.get(end), start.checked_sub(1).map(|above| &rows[above])];
                let board: Vec<&Line<'_>> = run.iter().flatten().collect();
                let labels = edges
                    .into_iter()
                    .flatten()
                    .find_map(|row| column_labels(screen, row, board[0]));
                renames.extend(read(screen, places, &board, labels.as_deref()));
            }
            start = end;
        }
    }
    renames
}

/// The nodes within `parent` that stand side by side, row after row.
fn rows(screen: &Screen, parent: usize) -> Vec<Vec<usize>> {
    let children: Vec<usize> = screen.children(parent).collect();
    if matches!(screen[parent].role, Role::Grid | Role::Row) {
        let is_beside = |&a: &usize, &b: &usize| screen[b].bounds.x > screen[a].bounds.x;
        return children.chunk_by(is_beside).map(Vec::from).collect();
    }
    let may_be_line = |row: usize| {
        screen[row].role == Role::Row
            && screen.children(row).all(|child| screen.subtree(child).len() <= 2)
            && screen
                .children(row)
                .all(|child| screen[child].role != Role::Text || is_mark(&screen[child]))
    };
    let within = |row| if may_be_line(row) { screen.children(row).collect() } else { Vec::new() };
    children.into_iter().map(within).collect()
}

/// Reads `row` as cells of one size, with at most one label at either end.
fn line<'a>(screen: &'a Screen, mut row: &[usize]) -> Option<Line<'a>> {
    let first = screen[*row.get(row.len() / 2)?].bounds;
    let fits = |index: usize| {
        let own = screen[index].bounds;
        is_near(own.width, first.width) && is_near(own.height, first.height)
    };
    let is_label = |index: usize| screen[index].role == Role::Text && !fits(index);

    let mut label = None;
    if let [start, rest @ ..] = row
        && is_label(*start)
    {
        (label, row) = (Some(*start), rest);
    }
    if let [rest @ .., end] = row
        && is_label(*end)
    {
        (label, row) = (Some(*end), rest);
    }
    let is_square = first.width.max(first.height) <= MOST_OBLONG * first.width.min(first.height);
    if row.len() < FEWEST || !is_square || !row.iter().all(|&cell| fits(cell)) {
        return None;
    }

    let content = |&cell: &usize| match screen.subtree(cell).len() {
        1 => Some(cell),
        2 if screen[cell].role.is_layout() => Some(cell + 1),
        _ => None,
    };
    let cells: Vec<usize> = row.iter().map(content).collect::<Option<_>>()?;
    let label = label.map(|label| screen[label].name.trim());
    (cells.iter().any(|&cell| screen[cell].role != Role::Text)).then(|| Line {
        first: screen[row[0]].bounds,
        cells,
        label,
    })
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1.5
}

fn is_mark(node: &Node) -> bool {
    node.name.trim().chars().nth(LONGEST_MARK).is_none()
}

fn is_aligned((above, below): (&Line<'_>, &Line<'_>)) -> bool {
    above.cells.len() == below.cells.len() && is_near(above.first.width, below.first.width)
}

/// The texts of `row`, if it has one for each cell of `line`.
fn column_labels<'a>(screen: &'a Screen, row: &[usize], line: &Line<'_>) -> Option<Vec<&'a str>> {
    let label =
        |&index: &usize| (screen[index].role == Role::Text).then(|| screen[index].name.trim());
    let labels: Vec<&str> = row.iter().map(label).collect::<Option<_>>()?;
    (FxHashSet::from_iter(&labels).len() == line.cells.len() && labels.len() == line.cells.len())
        .then_some(labels)
}

/// What each cell of `board` is called, what it holds and whether it is highlighted.
fn read(
    screen: &Screen,
    places: &[Place],
    board: &[&Line<'_>],
    columns: Option<&[&str]>,
) -> Vec<Rename> {
    let cells = || {
        let lines = board.iter().enumerate();
        lines.flat_map(|(row, line)| {
            line.cells.iter().enumerate().map(move |(column, &index)| (row, column, index))
        })
    };
    let nodes = || cells().map(|(_, _, index)| &screen[index]);
    let has_words = |node: &Node| match node.naming {
        Naming::Label => !is_mark(node),
        naming => matches!(naming, Naming::Author | Naming::Tooltip),
    };
    let takes_input =
        cells().any(|(_, _, index)| screen[index].role.is_control() || places[index].takes_clicks);
    // Rows that each have the same few commands are a list's.
    let purposes: FxHashSet<_> = board[0]
        .cells
        .iter()
        .map(|&index| &screen[index])
        .filter(|node| node.role == Role::Button && node.naming == Naming::Message)
        .map(|node| &node.name)
        .collect();
    if !takes_input || purposes.len() == board[0].cells.len() {
        return Vec::new();
    }

    let names: FxHashSet<_> = nodes().map(|node| &node.name).collect();
    let goes_by_place = 2 * names.len() <= nodes().count() && !nodes().any(has_words);
    let is_of_one_kind = nodes().all(|node| node.source == screen[board[0].cells[0]].source);
    if !goes_by_place && !is_of_one_kind {
        return Vec::new();
    }

    // A board may be chequered, so each cell is compared with those of its own colour.
    let background = |index: usize| {
        let node = &screen[index];
        node.style.filter(|_| !node.disabled).map(|style| (style.background, style.border))
    };
    let usual = [0, 1].map(|parity| {
        let own = cells().filter(|(row, column, _)| (row + column) % 2 == parity);
        most_common(own.filter_map(|(_, _, index)| background(index)))
    });
    let rows: Option<Vec<&str>> = board.iter().map(|line| line.label).collect();

    let rename = |(row, column, index): (usize, usize, usize)| {
        let node = &screen[index];
        let is_lit =
            background(index).zip(usual[(row + column) % 2]).map(|(own, usual)| own != usual);
        let checked = is_lit.filter(|_| !node.role.is_toggle());
        if !goes_by_place {
            return Rename { checked, ..Rename::new(index, &node.name, node.naming) };
        }
        let name = match rows.as_ref().zip(columns) {
            Some((rows, columns)) if columns[column].starts_with(char::is_alphabetic) => {
                format!("{}{}", columns[column], rows[row])
            }
            Some((rows, columns)) => format!("{}-{}", rows[row], columns[column]),
            None => format!("Row {}, column {}", row + 1, column + 1),
        };
        let shows_name = node.naming == Naming::Label || node.role == Role::Image;
        let content = if shows_name { node.name.trim() } else { &places[index].picture };
        let value = (!content.is_empty()).then(|| content.to_owned());
        Rename { value, checked, ..Rename::new(index, name, Naming::Position) }
    };
    cells().map(rename).collect()
}

/// The one of `values` that more than half of them are.
fn most_common<T: Copy + Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: FxHashMap<T, usize> = FxHashMap::default();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let total: usize = counts.values().sum();
    counts.into_iter().find(|(_, count)| 2 * count > total).map(|(value, _)| value)
}
