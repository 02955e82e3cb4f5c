//! The files by which the driver's proxy tells the host what is at work.

/// The environment variable that names their folder.
pub const FOLDER: &str = "LLM_WIDGETS_PROXY";

/// The name of the file that holds a [`Busy`].
pub const BUSY: &str = "busy";

/// The name of a file that is there while the connection from `port` is never to be answered.
pub fn silent(port: u16) -> String {
    format!("silent-{port}")
}

/// The numbers, from 1 up, of the first 32 connections that are being answered. Its size is fixed,
/// so that one write replaces it.
pub struct Busy(pub [u8; 128]);

impl Busy {
    /// Lists as many of `numbers` as fit.
    pub fn new(numbers: impl IntoIterator<Item = u32>) -> Self {
        let mut busy = Self::default();
        for (place, number) in busy.0.as_chunks_mut().0.iter_mut().zip(numbers) {
            *place = number.to_le_bytes();
        }
        busy
    }

    /// Those that it lists.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.as_chunks().0.iter().copied().map(u32::from_le_bytes).filter(|&number| number != 0)
    }
}

impl Default for Busy {
    fn default() -> Self {
        Self([0; _])
    }
}
