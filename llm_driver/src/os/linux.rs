//! What Linux adds to Unix: the sandbox, and a group that no process can leave.

mod caller;
mod calls;
mod constants;
mod copy_up;
mod family;
mod filter;
mod network;
mod overlays;
mod policy;
mod random;
mod rename;
pub mod sandbox;
mod sockets;
mod supervisor;
mod sys;
mod writes;

pub use family::Group;
