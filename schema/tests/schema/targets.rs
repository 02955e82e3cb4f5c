use llm_schema::{Refusal, Screen, Target};

use crate::screen;

const SHOP: &str = "
window Shop
  text Removed Tea
  group
    row
      checkbox Milk #milk
      button Remove #remove-milk
    row
      checkbox Oat Milk #oat-milk
      button Remove #remove-oat-milk
    row
      checkbox Eggs #eggs
      button Edit #edit-eggs
";

fn id<'a>(target: &str, screen: &'a Screen) -> Result<&'a str, Refusal> {
    Ok(&screen[target.parse::<Target>()?.resolve(screen)?].id)
}

#[test]
fn a_row_or_a_place_picks_one_of_several() {
    let shop = screen(SHOP);

    assert_eq!(id(r#""remove" in "Milk""#, &shop), Ok("remove-milk"));
    assert_eq!(id(r#""Remove" in "Oat""#, &shop), Ok("remove-oat-milk"));
    assert_eq!(id(r#""Remove" in #milk"#, &shop), Ok("remove-milk"));
    assert_eq!(id(r#""Remove" nth 2"#, &shop), Ok("remove-oat-milk"));
}

#[test]
fn an_ambiguous_name_is_refused_with_its_candidates() {
    assert_eq!(
        id(r#""Remove""#, &screen(SHOP)).unwrap_err().choices,
        [r#"button "Remove" #remove-milk"#, r#"button "Remove" #remove-oat-milk"#]
    );
}

#[test]
fn a_near_miss_is_offered_but_not_taken() {
    assert_eq!(id("#egs", &screen(SHOP)).unwrap_err().choices[0], r#"checkbox "Eggs" #eggs"#);
}

#[test]
fn a_control_that_its_row_lacks_is_not_found_in_another() {
    for target in [r#""Edit" in "Milk""#, r#""Edit" in "Tea""#, r#""Remove" nth 3"#] {
        assert!(id(target, &screen(SHOP)).is_err(), "{target}");
    }
}

#[test]
fn a_name_means_the_control_in_the_dialog_rather_than_the_one_under_it() {
    let screen = screen(
        "window App\n  button Save #under covered\n  dialog Sure #dialog\n    text Sure\n    row\n      button Save #over\n      button Cancel #cancel",
    );

    assert_eq!(id(r#""Save""#, &screen), Ok("over"));
    assert_eq!(id(r#""Save" in "Sure""#, &screen), Ok("over"));
}
