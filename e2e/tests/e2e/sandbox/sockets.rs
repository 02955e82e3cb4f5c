//! An app reaches its own sockets, and no other.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use super::stage::Stage;

#[test]
fn a_name_or_a_port_that_another_instance_has_is_free_in_the_sandbox() {
    let stage = Stage::new();
    let name = stage.path("instance").display().to_string();
    let _named = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let _file = UnixListener::bind(stage.path("here/instance")).unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();

    let script = format!(
        r"
os.remove('instance')
for kind, address in [(socket.AF_UNIX, '\0{name}'), (socket.AF_UNIX, 'instance'), (socket.AF_INET, ('127.0.0.1', {port}))]:
    own, client = socket.socket(kind), socket.socket(kind)
    own.bind(address); own.listen(); own.settimeout(60)
    refused(errno.EADDRINUSE, lambda: socket.socket(kind).bind(address))
    client.connect(address); client.send(b'!')
    assert own.accept()[0].recv(1) == b'!'
refused(errno.ECONNREFUSED, lambda: socket.socket(socket.AF_UNIX).connect('\0{name}-unused'))
"
    );
    stage.python(&[], &script).assert_lacks("blocked");
    stage.unprivileged().python(&[], &script).assert_lacks("blocked");
}

#[test]
fn a_socket_outside_needs_the_network_also_behind_a_link_or_an_overlay() {
    let stage = Stage::new();
    let _servers =
        ["outside/server", "here/server"].map(|name| UnixListener::bind(stage.path(name)).unwrap());
    let start = r"
link = os.environ['HOME'] + '/link'
os.symlink(os.path.abspath('../outside/server'), link)
connect = lambda name: socket.socket(socket.AF_UNIX).connect(name)
for name in [link, 'server']: ";

    stage.python(&[], &format!("{start}refused(errno.ENETUNREACH, lambda: connect(name))"));
    stage.python(&["--allow-net"], &format!("{start}connect(name)"));
}

#[test]
fn each_message_of_a_batch_is_checked() {
    let server = UdpSocket::bind("127.0.0.1:0").unwrap();
    let script = format!(
        r"
import struct
own = socket.socket(type=socket.SOCK_DGRAM); own.bind(('127.0.0.1', 0))
address = lambda port: ctypes.create_string_buffer(struct.pack('H', 2) + struct.pack('!H4B8x', port, 127, 0, 0, 1))
addresses = [address(own.getsockname()[1]), address({})]
batch = b''.join(struct.pack('PI52x', ctypes.addressof(each), 16) for each in addresses)
send = lambda count: call(307 if is_x86 else 269, own.fileno(), batch, count, 0)  # sendmmsg
send(1); refused(errno.ENETUNREACH, lambda: send(2))
",
        server.local_addr().unwrap().port()
    );
    Stage::new().python(&[], &script);
}

#[test]
fn a_process_that_hides_its_memory_reaches_no_server() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let port = server.local_addr().unwrap().port();
    let stage =
        Stage::new().prepare("install -m 111 /bin/bash ../outside/unreadable").unprivileged();

    let connect = format!("! ../outside/unreadable -c ': >/dev/tcp/127.0.0.1/{port}'");
    stage.sh(&[], &connect).assert_stderr_has("memory it cannot read");

    let script = format!(
        r"
ctypes.CDLL(None).prctl(4, 0)  # PR_SET_DUMPABLE
refused(errno.ENETUNREACH, lambda: socket.create_connection(('127.0.0.1', {port})))
own = socket.create_server(('127.0.0.1', 0)); socket.create_connection(own.getsockname())
"
    );
    stage.python(&[], &script);
    assert!(server.accept().is_err());
}
