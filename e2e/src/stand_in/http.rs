//! As much HTTP/1.1 as one request a connection needs.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};

pub(super) struct Request {
    pub method: String,
    pub path: String,
    pub body: Vec<u8>,
    headers: HashMap<String, String>,
}

impl Request {
    pub(super) fn read(stream: impl Read) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines();

        let start = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let [method, path, _version] = start.split(' ').collect::<Vec<_>>()[..] else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let headers: HashMap<_, _> = lines
            .map_while(|line| {
                let line = line.ok()?;
                let (name, value) = line.split_once(':')?;
                Some((name.to_ascii_lowercase(), value.trim().to_owned()))
            })
            .collect();

        let length = headers.get("content-length").and_then(|it| it.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        Ok(Self { method: method.to_owned(), path: path.to_owned(), body, headers })
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}

pub(super) struct Response {
    status: u16,
    headers: String,
    body: String,
}

impl Response {
    pub(super) fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: String::new(), body: body.to_string() }
            .header("content-type", "application/json")
            .header("connection", "close")
    }

    pub(super) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.extend([name, ": ", value, "\r\n"]);
        self
    }

    pub(super) fn write(self, mut stream: impl Write) -> io::Result<()> {
        let (status, length) = (self.status, self.body.len());
        let head = format!("HTTP/1.1 {status} \r\ncontent-length: {length}\r\n");
        stream.write_all([&head, &self.headers, "\r\n", &self.body].concat().as_bytes())
    }
}
