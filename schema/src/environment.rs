//! The environment variables that ask an app to be driven.

/// `headless` or `window`. Unless it is set, the app runs as usual and ignores the others.
pub const HOST: &str = "LLM_WIDGETS_HOST";

/// The loopback address to listen on. By default the system picks a port.
pub const LISTEN: &str = "LLM_WIDGETS_LISTEN";

/// The token that clients must present. By default the app makes one, and saves it in a file that
/// only its user can read.
pub const TOKEN: &str = "LLM_WIDGETS_TOKEN";

/// The loopback address of whoever launched the app. The app connects to it, writes the line
/// `TOKEN ADDRESS`, and quits when that connection closes, so that it never outlives its driver.
pub const LAUNCHER: &str = "LLM_WIDGETS_LAUNCHER";

/// `virtual` (the default when headless), `real`, or `threaded`, which is virtual but leaves tasks
/// on the app's own executor.
pub const CLOCK: &str = "LLM_WIDGETS_CLOCK";

/// The name of the iced `Preset` to boot from.
pub const PRESET: &str = "LLM_WIDGETS_PRESET";

/// `light` (the default) or `dark`: what a headless app takes the system's theme to be.
pub const THEME: &str = "LLM_WIDGETS_THEME";

/// The scale factor of the headless monitor, from 0.5 to 4. The larger, the less room it has.
pub const SCALE: &str = "LLM_WIDGETS_SCALE";

/// The largest size at which a headless window opens, such as `640x480`.
pub const SIZE: &str = "LLM_WIDGETS_SIZE";

/// How many times wider a headless app's letters are drawn, from 1 to 3.
pub const STRETCH: &str = "LLM_WIDGETS_STRETCH";

/// `bundled` (the default when headless) or `system`: whether the fonts of the machine are used.
pub const FONTS: &str = "LLM_WIDGETS_FONTS";

/// The folder in which a launcher's stand-ins for the desktop leave their files.
#[doc(hidden)]
pub const DESKTOP: &str = "LLM_WIDGETS_DESKTOP";

/// If it is set, the results of tasks are held from the start.
#[doc(hidden)]
pub const HOLD: &str = "LLM_WIDGETS_HOLD";

/// The exit status of an app that was asked to be driven but was built without `remote`.
pub const EXIT_NOT_REMOTE: i32 = 78;

/// How the name starts of the folder that a driver makes for a launch. The rest of it is random.
#[doc(hidden)]
pub const LAUNCH_FOLDER: &str = "llm-driver-";
