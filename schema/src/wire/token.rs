use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use subtle::ConstantTimeEq;

/// The random secret that opens one launch of an app. It has no `Display`, and `Debug` hides it.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// A new token of 128 random bits.
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// The token in [`environment::TOKEN`](crate::environment::TOKEN), if it is set.
    pub fn from_environment() -> Option<Self> {
        std::env::var(crate::environment::TOKEN).ok().filter(|token| !token.is_empty()).map(Self)
    }

    /// The token that this user's app on `port` saved.
    pub fn load(port: u16) -> io::Result<Self> {
        Ok(Self(fs::read_to_string(Self::path(port)?)?.trim().to_owned()))
    }

    /// Saves the token where [`load`](Self::load) finds it and no other user can.
    #[doc(hidden)]
    pub fn save(&self, port: u16) -> io::Result<PathBuf> {
        let path = Self::path(port)?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;

        let mut options = fs::OpenOptions::new();
        options.write(true).create(true).truncate(true);
        // On Windows the folder is within the user's profile, whose permissions the file inherits.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);

        options.open(&path)?.write_all(self.0.as_bytes())?;
        Ok(path)
    }

    /// The secret itself, to send to the app and nowhere else.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Compares in a time that does not tell how much of `offered` was right.
    #[doc(hidden)]
    pub fn accepts(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    fn path(port: u16) -> io::Result<PathBuf> {
        let folder = dirs::runtime_dir().or_else(dirs::cache_dir);
        let folder = folder.ok_or_else(|| io::Error::other("this user has no home folder"))?;
        Ok(folder.join("llm_widgets").join(format!("{port}.token")))
    }
}

impl std::fmt::Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Token(…)")
    }
}
