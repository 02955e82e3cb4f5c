//! A number within a range, as sliders and progress bars hold.

use std::ops::RangeInclusive;

use llm_schema::{Range, Role};

use crate::tree::WidgetNode;

#[derive(Clone, Copy, Default)]
pub(super) struct Scale<T> {
    pub min: T,
    pub max: T,
    pub step: T,
    pub value: T,
}

/// The facts of a slider. One that was converted has none, as its numbers have no default.
pub(super) struct Track<T> {
    scale: Option<Scale<T>>,
    callback: &'static str,
}

impl<T: Copy + Into<f64>> Scale<T> {
    pub fn widget(self, role: Role) -> WidgetNode {
        let precision = if size_of::<T>() > 4 { f64::EPSILON } else { f32::EPSILON.into() };
        let [min, max, step, value] = [self.min, self.max, self.step, self.value].map(T::into);

        // A value is a sum of steps from `min`, so it is no more exact than that is.
        let value = value.max(min).min(max);
        let value = tidy(value, 2.0 * precision * value.abs().max(min.abs()));
        let [min, max, step] = [min, max, step].map(|n| tidy(n, precision * n.abs()));

        let mut widget = WidgetNode::new(role).holding(value.to_string());
        // JSON cannot say infinity.
        let is_finite = [min, max, step].iter().all(|n| n.is_finite());
        widget.node.range = is_finite.then_some(Range { min, max, step });
        widget
    }
}

impl<T> Track<T> {
    pub fn new(range: &RangeInclusive<T>, value: T, callback: &'static str) -> Self
    where
        T: Copy + From<u8>,
    {
        let scale = Scale { min: *range.start(), max: *range.end(), step: T::from(1), value };
        Self { scale: Some(scale), callback }
    }

    pub fn set_step(&mut self, step: T) {
        if let Some(scale) = &mut self.scale {
            scale.step = step;
        }
    }

    pub fn widget(&self) -> WidgetNode
    where
        T: Copy + Into<f64>,
    {
        let widget = self.scale.map(|scale| scale.widget(Role::Slider));
        widget.unwrap_or_else(|| WidgetNode::new(Role::Slider)).calling(self.callback)
    }
}

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self { scale: None, callback: "" }
    }
}

/// The number with the fewest decimals that lies within `error` of `number`.
fn tidy(number: f64, error: f64) -> f64 {
    let rounded = (0..=f64::DIGITS as i32)
        .map(|decimals| 10_f64.powi(decimals))
        .map(|unit| (number * unit).round() / unit)
        .find(|rounded| (rounded - number).abs() <= error);

    // Adding zero takes the sign off `-0`.
    rounded.unwrap_or(number) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<T: Copy + Into<f64>>(min: T, max: T, value: T) -> String {
        Scale { min, max, step: max, value }
            .widget(Role::Slider)
            .node
            .value
            .take()
            .unwrap_or_default()
    }

    #[test]
    fn the_error_of_a_float_is_left_out() {
        assert_eq!(read(0.0, 1.0, 0.1_f32), "0.1");
        assert_eq!(read(0.0, 1.0, 0.1 + 0.2), "0.3");
        assert_eq!(read(-1.0, 1.0, -1.5e-8_f32), "0");
    }

    #[test]
    fn digits_that_are_meant_are_kept() {
        assert_eq!(read(0, u32::MAX, u32::MAX - 1), "4294967294");
        assert_eq!(read(0.0, 1.0, 0.123_456_789_012), "0.123456789012");
        assert_eq!(read(0.0, 1e7, 0.000_25_f32), "0.00025");
    }

    #[test]
    fn a_value_beyond_the_range_reads_as_the_end_that_is_drawn() {
        assert_eq!([read(1, 5, 0), read(1, 5, 9)], ["1", "5"]);
    }
}
