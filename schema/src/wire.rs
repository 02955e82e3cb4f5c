//! The Cap'n Proto service in `app.capnp`, and how the plain types cross it.

mod capabilities;
mod compat;
mod drawn_text;
mod node;
mod options;
mod outcome;
mod redact;
mod token;

pub use options::{Options, Secret};
#[doc(hidden)]
pub use redact::{MASK, Redactor};
pub use token::Token;

/// The code generated from `app.capnp`.
#[allow(missing_docs, unsafe_code, clippy::all, rustdoc::all)]
#[rustfmt::skip]
pub mod app_capnp;

use capnp::capability::Client;
use capnp::message::ReaderOptions;
use capnp::text_list;
use capnp_rpc::rpc_twoparty_capnp::Side;
use capnp_rpc::{RpcSystem, twoparty};
use futures::io::{BufReader, BufWriter};
use tokio::net::TcpStream;

use self::compat::Compat;

/// The largest request that an app reads, in bytes.
const LARGEST_REQUEST: usize = 8 << 20;
/// The largest reply that a client reads, in bytes.
const LARGEST_REPLY: usize = 256 << 20;

/// The app's end of a connection, which offers `gate`. It works while it is polled.
#[doc(hidden)]
pub fn serve(stream: TcpStream, gate: app_capnp::gate::Client) -> RpcSystem<Side> {
    system(stream, Side::Server, LARGEST_REQUEST, Some(gate.client))
}

/// The client's end of a connection, and the gate behind it. It works while it is polled.
pub fn connect(stream: TcpStream) -> (RpcSystem<Side>, app_capnp::gate::Client) {
    let mut system = system(stream, Side::Client, LARGEST_REPLY, None);
    let gate = system.bootstrap(Side::Server);
    (system, gate)
}

fn system(stream: TcpStream, side: Side, largest: usize, offer: Option<Client>) -> RpcSystem<Side> {
    // Without this, every small call waits for a delayed acknowledgement. It is only slower.
    let _ = stream.set_nodelay(true);

    let mut options = ReaderOptions::new();
    options.traversal_limit_in_words(Some(largest / 8));

    let (reader, writer) = stream.into_split();
    let (reader, writer) = (BufReader::new(Compat(reader)), BufWriter::new(Compat(writer)));

    RpcSystem::new(Box::new(twoparty::VatNetwork::new(reader, writer, side, options)), offer)
}

fn string(text: capnp::Result<capnp::text::Reader<'_>>) -> capnp::Result<String> {
    Ok(text?.to_string()?)
}

/// Reads a `List(Text)`.
pub fn strings(list: capnp::Result<text_list::Reader<'_>>) -> capnp::Result<Vec<String>> {
    list?.iter().map(string).collect()
}

fn write_strings(strings: impl IntoIterator<Item: AsRef<str>>, mut list: text_list::Builder<'_>) {
    for (index, string) in (0..).zip(strings) {
        list.set(index, string.as_ref());
    }
}
