//! A calculator for how long saving up will take.

use iced::Element;
use iced::widget::{button, column, text};
use seeded::ui;

use crate::bugs::Bug;
use crate::money::Money;

/// The longest plan that is worth working out: a century.
const MOST_MONTHS: i64 = 1200;

#[derive(Default)]
pub struct Goal {
    target: String,
    monthly: String,
    months: Option<Result<u64, &'static str>>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Target(String),
    Monthly(String),
    Calculate,
}

impl Goal {
    pub fn update(&mut self, message: Message) {
        self.months = None;

        match message {
            Message::Target(target) => self.target = target,
            Message::Monthly(monthly) => self.monthly = monthly,
            Message::Calculate => self.months = Some(self.calculate()),
        }
    }

    fn calculate(&self) -> Result<u64, &'static str> {
        let (Money(target), Money(monthly)) = (self.target.parse()?, self.monthly.parse()?);

        if target <= 0 {
            return Err("The target must be more than zero.");
        }
        if monthly <= 0 && !Bug::EndlessGoal.is_on() {
            return Err("The monthly saving must be more than zero.");
        }
        if monthly > 0 && target / monthly > MOST_MONTHS {
            return Err("That is too little to reach the target in a lifetime.");
        }

        // Month by month, because the bank rounds each month's interest down to a cent.
        let (mut saved, mut months) = (0_i64, 0);
        while saved < target {
            saved = saved.saturating_add(monthly + saved.max(0) / 400);
            months += 1;
        }
        Ok(months)
    }

    pub fn view(&self) -> Element<'_, Message> {
        column![
            text("Savings earn 3% a year."),
            ui::field("Target amount", &self.target, Message::Target),
            ui::field("Monthly saving", &self.monthly, Message::Monthly),
            button("Calculate").on_press(Message::Calculate),
            self.months.map(|months| match months {
                Ok(months) => ui::prose(format!("Months to reach your goal: {months}")),
                Err(problem) => ui::problem(problem),
            }),
        ]
        .spacing(12)
        .max_width(420)
        .into()
    }
}
