//! A hash for what users store, which must not change with a library's.

/// The 32-bit FNV-1a hash of `bytes`.
pub(crate) fn stable(bytes: impl IntoIterator<Item = u8>) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    bytes.into_iter().fold(0x811c_9dc5, step)
}
