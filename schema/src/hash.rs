/// The 32-bit FNV-1a hash of `bytes`. Ids and traces store it, so it must never change.
#[doc(hidden)]
pub fn stable_hash(bytes: impl AsRef<[u8]>) -> u32 {
    const_fnv1a_hash::fnv1a_hash_32(bytes.as_ref(), None)
}
