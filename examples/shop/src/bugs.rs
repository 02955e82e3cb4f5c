//! The shop's seeded bugs.

seeded::bugs! {
    DoubledBadge "doubled-badge" ModelOnly WrongContent
        "The cart's badge counts every item twice.";
    LeakedOption "leaked-option" GarbledText WrongContent
        "The order review shows the delivery method as a debug-printed Option.";
    WrongProduct "wrong-product" ModelOnly WrongLogic
        "In a filtered catalogue, Add puts a different product in the cart.";
    BackForgets "back-forgets" ModelOnly WrongLogic
        "Going back in the checkout wipes the address.";
    PorousDialog "porous-dialog" ClickThrough WrongLogic
        "Clicks pass through the dialog that confirms emptying the cart.";
    SilentForm "silent-form" ModelOnly MissingElement
        "An invalid address is refused with no message.";
    LostProduct "lost-product" ModelOnly MissingElement
        "The catalogue lists one product fewer than it counts.";
    CutBlurb "cut-blurb" Clipped DistortedLayout
        "A product's description is cut off mid-line by a box of fixed height.";
    NameUnderTotal "name-under-total" Overlap DistortedLayout
        "On the receipt, a long customer name runs under the total.";
    LongCart "long-cart" Unreachable DistortedLayout
        "The cart does not scroll, so many lines push Checkout out of the window.";
    DeadRemove "dead-remove" DeadControl NoEffect
        "Remove leaves the line in the cart.";
    IdleCoupon "idle-coupon" ModelOnly NoEffect
        "A coupon is accepted but takes nothing off the total.";
    DuplicateLine "duplicate-line" ModelOnly ExtraElement
        "Adding a product again makes a second cart line instead of raising its quantity.";
    PriceUnwrap "price-unwrap" Crash Crash
        "A price limit that is not a whole, positive number panics.";
    BareSwatches "bare-swatches" Unlabelled Accessibility
        "The banner colour buttons have neither text nor a tooltip.";
    PaleDelivery "pale-delivery" LowContrast Accessibility
        "The checkout's delivery note is pale grey on white.";
}
