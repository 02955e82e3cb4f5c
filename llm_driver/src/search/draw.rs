//! A random choice by weight.

use fastrand::Rng;

/// One of `items`, each as likely as its weight says.
pub fn draw<T>(items: impl Iterator<Item = (T, f32)>, random: &mut Rng) -> Option<T> {
    let (mut drawn, mut total) = (None, 0.0);

    for (item, weight) in items {
        total += weight;
        if weight > 0.0 && random.f32() * total <= weight {
            drawn = Some(item);
        }
    }
    drawn
}
