//! The ways to go on from a screen. Each stage offers moves, and makes the one that is picked.

mod damage;
mod form;
mod keys;
mod offer;
mod operate;
mod spoil;
mod time;
mod values;
mod world;

use self::offer::Offer;
use super::walker::Walker;

const STAGES: [fn(&Walker<'_>, &mut Vec<Offer>); 8] = [
    operate::offer,
    form::offer,
    values::offer,
    keys::offer,
    time::offer,
    world::offer,
    damage::offer,
    spoil::offer,
];

pub(super) fn offers(walker: &Walker<'_>) -> Vec<Offer> {
    let mut offers = Vec::new();
    STAGES.iter().for_each(|offer| offer(walker, &mut offers));
    offers
}
