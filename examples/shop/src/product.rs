//! What is for sale.

use std::fmt;

/// A price in cents.
#[derive(Debug, Clone, Copy)]
pub struct Price(pub u32);

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}.{:02}", self.0 / 100, self.0 % 100)
    }
}

#[derive(Debug, PartialEq)]
pub struct Product {
    pub name: &'static str,
    pub blurb: &'static str,
    pub cents: u32,
    pub stock: u32,
}

const fn product(name: &'static str, cents: u32, stock: u32, blurb: &'static str) -> Product {
    Product { name, blurb, cents, stock }
}

pub static PRODUCTS: [Product; 12] = [
    product("Green tea", 650, 40, "Loose leaves from the first spring harvest."),
    product("Coffee beans", 1290, 25, "A medium roast with notes of cocoa."),
    product("Hand grinder", 5400, 0, "Steel burrs with thirty settings."),
    product("Black tea", 590, 40, "Strong and malty, and good with milk."),
    product("Stoneware mug", 1400, 12, "Holds a generous 350 ml."),
    product("Paper filters", 380, 99, "One hundred unbleached cones."),
    product("Wildflower honey", 875, 8, "Raw, from hives on the edge of town."),
    product(
        "Cast iron teapot",
        4200,
        3,
        "Enamelled inside and fitted with a steel infuser, it keeps a litre of tea hot for an \
         hour. Rinse it by hand, dry it at once, and never set it over a flame.",
    ),
    product("Oat biscuits", 320, 60, "Baked every morning."),
    product("Kettle", 3900, 5, "A slim spout for a steady pour."),
    product("Coffee scale", 2750, 6, "Weighs to a tenth of a gram."),
    product("Tea towel", 900, 20, "Striped, in washed linen."),
];
