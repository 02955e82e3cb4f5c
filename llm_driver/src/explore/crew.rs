//! How many copies of the app run at once.
//!
//! An app that waits in real time leaves its core idle, so a run that goes by time adds copies until
//! the cores are busy. It takes them away again where there is no idle time, as too many would make
//! a sound app seem to hang.

use std::time::{Duration, Instant};

use sysinfo::System;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(500);
const MOST_COPIES_A_CORE: usize = 16;
/// The share of the cores' time within which the count of copies stays as it is.
const LEAST_BUSY: f32 = 0.88;
const MOST_BUSY: f32 = 0.98;
/// The share of the memory that must be free for a copy to be added.
const LEAST_FREE_MEMORY: f32 = 0.3;

pub(super) struct Crew {
    pub size: usize,
    least: usize,
    pub most: usize,
    system: System,
    sampled_at: Instant,
}

/// How much of the machine is in use, by anyone.
#[derive(Clone, Copy)]
struct Load {
    /// The share of the time of the cores that this process may use.
    busy: f32,
    free_memory: f32,
}

impl Crew {
    pub fn of(size: usize) -> Self {
        Self { size, least: size, most: size, system: System::new(), sampled_at: Instant::now() }
    }

    /// One that keeps these `cores` busy.
    pub fn filling(cores: usize) -> Self {
        let mut crew = Self { most: cores * MOST_COPIES_A_CORE, ..Self::of(cores) };
        crew.system.refresh_cpu_usage();
        crew
    }

    /// Adapts to the load, given that this many jobs are `running`.
    pub fn adapt(&mut self, running: usize) {
        if self.least == self.most || self.sampled_at.elapsed() < SAMPLE_INTERVAL {
            return;
        }
        self.sampled_at = Instant::now();
        self.system.refresh_cpu_usage();
        self.system.refresh_memory();

        let busy_cores: f32 = self.system.cpus().iter().map(|cpu| cpu.cpu_usage() / 100.0).sum();
        let free_memory = match self.system.cgroup_limits() {
            Some(limits) => 1.0 - limits.rss as f32 / limits.total_memory as f32,
            None => self.system.available_memory() as f32 / self.system.total_memory() as f32,
        };
        self.resize(Load { busy: busy_cores / self.least as f32, free_memory }, running);
    }

    /// Starts a new sample, as the load during a pause says nothing about the search.
    pub fn forget_load(&mut self) {
        self.sampled_at = Instant::now();
        self.system.refresh_cpu_usage();
    }

    /// The load tells about a size only once that many jobs run.
    fn resize(&mut self, Load { busy, free_memory }: Load, running: usize) {
        let has_memory = free_memory >= LEAST_FREE_MEMORY;
        if running <= self.size && (busy > MOST_BUSY || !has_memory) {
            self.size = self.least.max(self.size - 1);
        } else if running >= self.size && busy < LEAST_BUSY && has_memory {
            let growth = (LEAST_BUSY / busy).min(1.5);
            self.size = self.most.min((self.size as f32 * growth).ceil() as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size that a crew on two cores comes to, if each copy keeps this `share` of a core busy.
    fn settled(mut crew: Crew, share: f32, free_memory: f32) -> usize {
        for _ in 0..50 {
            let busy = (crew.size as f32 * share / 2.0).min(1.0);
            crew.resize(Load { busy, free_memory }, crew.size);
        }
        crew.size
    }

    #[test]
    fn copies_are_added_for_as_long_as_cores_are_idle_and_memory_is_free() {
        assert_eq!(settled(Crew::filling(2), 1.0, 0.9), 2);
        assert_eq!(settled(Crew::filling(2), 0.1, 0.9), 18);
        assert_eq!(settled(Crew::filling(2), 0.0, 0.9), 2 * MOST_COPIES_A_CORE);
        assert_eq!(settled(Crew::filling(2), 0.1, 0.1), 2);
    }

    #[test]
    fn copies_go_again_once_the_app_needs_the_cores() {
        assert_eq!(settled(Crew { size: 20, ..Crew::filling(2) }, 1.0, 0.9), 2);
    }

    #[test]
    fn a_count_that_was_asked_for_stays() {
        assert_eq!(settled(Crew::of(3), 0.0, 0.9), 3);
    }
}
