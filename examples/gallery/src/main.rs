//! Every widget, one page for each.

fn main() {}
