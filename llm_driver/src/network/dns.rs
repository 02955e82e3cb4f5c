//! Answers the lookups of a client that uses no proxy. Each name that may be served gets an address
//! of its own, by which the gate knows it again.

use std::io;
use std::net::{IpAddr, Ipv4Addr};

use simple_dns::rdata::RData;
use simple_dns::{CLASS, Packet, PacketFlag, QTYPE, RCODE, ResourceRecord, TYPE};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::address::Destination;
use super::proxy::{Proxy, State};

pub(super) const PORT: u16 = 53;

/// The start of a block that is set aside for tests, and how many addresses it has.
const FIRST: u32 = Ipv4Addr::new(198, 18, 0, 1).to_bits();
const MOST_NAMES: usize = 1 << 16;

pub(super) async fn serve(proxy: &Proxy, stream: &mut TcpStream) -> io::Result<()> {
    while let Ok(length) = stream.read_u16().await {
        let mut query = vec![0; length.into()];
        stream.read_exact(&mut query).await?;
        let reply = answer(proxy, &query).map_err(io::Error::other)?;
        stream.write_all(&[&(reply.len() as u16).to_be_bytes(), &reply[..]].concat()).await?;
    }
    Ok(())
}

/// The name that has been given `address`.
pub(super) fn name_of(state: &State, address: IpAddr) -> Option<&str> {
    let IpAddr::V4(address) = address else { return None };
    state.names.get(address.to_bits().checked_sub(FIRST)? as usize).map(String::as_str)
}

fn answer(proxy: &Proxy, query: &[u8]) -> simple_dns::Result<Vec<u8>> {
    let mut reply = Packet::parse(query)?.into_reply();
    reply.set_flags(PacketFlag::RECURSION_AVAILABLE);

    for question in reply.questions.clone() {
        match address_of(proxy, &Destination::new(&question.qname.to_string(), 0)) {
            Some(address) if question.qtype == QTYPE::TYPE(TYPE::A) => {
                let address = RData::A(address.into());
                reply.answers.push(ResourceRecord::new(question.qname, CLASS::IN, 0, address));
            }
            Some(_) => {}
            None => *reply.rcode_mut() = RCODE::ServerFailure,
        }
    }
    reply.build_bytes_vec()
}

fn address_of(proxy: &Proxy, host: &Destination) -> Option<Ipv4Addr> {
    let (may_serve, mut state) = (proxy.may_serve(host), proxy.state());
    if !may_serve || state.names.len() == MOST_NAMES {
        let reason = format!(
            "the sandbox blocked an attempt to look up a host's name, {host}; `{}` or `--allow-net` allows it",
            host.flag()
        );
        state.cut_off(host, reason);
        return None;
    }
    let index = state.names.iter().position(|name| *name == host.host).unwrap_or_else(|| {
        state.names.push(host.host.clone());
        state.names.len() - 1
    });
    Some(Ipv4Addr::from_bits(FIRST + index as u32))
}
