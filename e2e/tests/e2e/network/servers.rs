//! Services, and hosts that are allowed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use e2e::driver;
use tempfile::TempDir;

use super::{act, on, project};

/// Keeps its items in a file of the current folder. Under `/moved` it redirects to its second argument.
pub const LIST: &str = r#"
import http.server, json, os, socketserver, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def items(self):
        return json.load(open("items.json")) if os.path.exists("items.json") else [{"name": "Tea"}]

    def do_GET(self):
        self.send_response(307 if self.path.startswith("/moved") else 200)
        self.send_header("Location", sys.argv[-1])
        self.send_header("Set-Cookie", "visitor=made-up-cookie-1")
        self.end_headers()
        self.wfile.write(json.dumps(self.items()).encode())

    def do_POST(self):
        items = self.items() + [json.loads(self.rfile.read(int(self.headers["Content-Length"])))]
        with open("items.json", "w") as file:
            json.dump(items, file)
        self.send_response(201)
        self.end_headers()
        self.wfile.write(self.headers["Authorization"].encode())

server = socketserver.ThreadingTCPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print(server.server_address[1], flush=True)
server.serve_forever()
"#;

/// [`LIST`], outside any launch.
pub struct Server {
    pub port: String,
    child: Child,
    _folder: TempDir,
}

impl Server {
    pub fn start(moved_to: &str) -> Self {
        let _folder = project(&[("list.py", LIST)]);
        let mut python = Command::new("python3");
        python.args(["list.py", "0", moved_to]).current_dir(&_folder);
        let mut child = python.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let port = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { port, child, _folder }
    }

    pub fn url(&self) -> String {
        format!("http://localhost:{}", self.port)
    }

    pub fn flag(&self) -> String {
        format!("--allow-host=localhost:{}", self.port)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A service that keeps its files in its home, as not every system has private copies of others.
pub fn service(port: u16) -> String {
    format!(
        r#"[[service]]
command = ["sh", "-c", "list=$PWD/list.py; cd; exec python3 $list {port}"]
port = {port}"#
    )
}

#[test]
fn an_allowed_host_is_reached_and_no_other_even_by_a_redirect() {
    let other = Server::start("");
    let allowed = Server::start(&format!("{}/items", other.url()));
    let look = |server: &str| on(driver(["look", &allowed.flag()]), "async", server);

    look(&allowed.url()).assert_stdout_has(r#"text "Tea""#);
    for server in [other.url(), format!("{}/moved", allowed.url())] {
        let run = look(&server);
        run.assert_stdout_has(r#"text "Unreachable""#);
        run.assert_stderr_has(&format!("--allow-host localhost:{}", other.port));
    }
}

#[test]
fn a_step_comes_before_a_host_even_with_an_open_network() {
    let server = Server::start("");
    let steps = [
        r#"respond "POST *" 500"#,
        r#"expect text "Tea""#,
        r#"click "Add""#,
        r#"expect text "Error 500""#,
    ];
    for flag in [&server.flag(), "--allow-net", "--no-sandbox"] {
        on(act(&steps).arg(flag), "ureq", &server.url()).assert_code(0);
    }
}

#[test]
fn each_launch_has_a_fresh_service_that_lasts_across_reopen() {
    let scenario = |name: &str| {
        format!(
            "## {name}\n- `type #item \"{name}\"`\n- `click \"Add\"`\n- `reopen`\n- `expect text \"{name}\"`\n\
             - `expect count text \"{name}\" = 1`\n- `expect that texts('Item [0-9]').size() == 1`\n"
        )
    };
    let scenarios: String = (1..=4).map(|number| scenario(&format!("Item {number}"))).collect();
    // The port is taken outside, by a server that no launch may meet.
    let outside = Server::start("");
    let config = service(outside.port.parse().unwrap());
    let folder =
        project(&[("scenarios/a.md", &scenarios), ("list.py", LIST), ("llm-driver.toml", &config)]);

    on(driver(["test", "--jobs", "4"]).within(&folder), "async", &outside.url()).assert_code(0);

    let script = folder.path().join("list.py").display().to_string();
    let commands = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|process| fs::read(process.path().join("cmdline")));
    assert!(!commands.into_iter().any(|words| String::from_utf8_lossy(&words).contains(&script)));
}

#[test]
fn a_service_that_does_not_come_up_is_an_error_with_its_output() {
    for (script, cause) in
        [("echo no disk; exit 3", "ended"), ("echo no disk; sleep 60", "did not listen")]
    {
        let config = format!("[[service]]\ncommand = ['sh', '-c', '{script}']\nport = 5232");
        let folder = project(&[("llm-driver.toml", &config)]);
        let run = on(
            driver(["look", "--start-timeout", "2s"]).within(&folder),
            "async",
            "http://localhost:5232",
        );
        run.assert_code(2).assert_stderr_has(cause).assert_stderr_has("| no disk");
    }
}
