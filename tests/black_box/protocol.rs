//! What HTTP and RFC 6455 ask of a server.

use reqwest::Method;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::{Reply, Server, until_closed};

#[tokio::test]
async fn a_file_is_revalidated_by_a_list_a_weak_tag_or_a_star() {
    let server = Server::start();
    let tag = server.get("/web/main.js").await.headers["etag"].to_str().unwrap().to_owned();
    for (held, status) in [
        (format!("\"old\", {tag}"), 304),
        (format!("W/{tag}"), 304),
        ("*".into(), 304),
        ("\"old\", W/\"older\"".into(), 200),
    ] {
        let request = server.request(Method::GET, "/web/main.js").header("if-none-match", &held);
        assert_eq!(Reply::to(request).await.status, status, "{held}");
    }
}

fn handshake(path: &str, version: u8, connection: &str) -> String {
    format!(
        "GET {path}/stream HTTP/1.1\r\nHost: localhost\r\nConnection: {connection}\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\nSec-WebSocket-Version: {version}\r\n\r\n"
    )
}

#[tokio::test]
async fn a_socket_names_its_version_and_closes_a_broken_frame_with_1002() {
    let server = Server::start();
    let path = server.create(json!({})).await.path;
    let refusal = until_closed(&server, &handshake(&path, 8, "upgrade, close")).await;
    assert!(refusal.contains("\r\nsec-websocket-version: 13\r\n"), "{refusal}");

    let (unmasked, reserved_opcode) = (&[0x81, 0x01, b'x'][..], &[0x83, 0x80, 0, 0, 0, 0][..]);
    for frame in [unmasked, reserved_opcode] {
        let (mut socket, mut rest) =
            (TcpStream::connect(&server.address).await.unwrap(), Vec::new());
        socket.write_all(handshake(&path, 13, "upgrade").as_bytes()).await.unwrap();
        socket.read_u8().await.unwrap();
        socket.write_all(frame).await.unwrap();
        socket.read_to_end(&mut rest).await.unwrap();
        assert!(
            rest.ends_with(&[&1002_u16.to_be_bytes()[..], b"a frame breaks RFC 6455"].concat())
        );
    }
}

#[tokio::test]
async fn a_refusal_that_leaves_a_body_unread_says_that_it_closes() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let moves = format!("{}/moves", game.path);
    for (path, status) in [(&moves[..], 401), ("/v1/2048/games", 413), ("/nowhere", 404)] {
        let length = 4 << 20;
        let head =
            format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n");
        let answer = until_closed(&server, &(head + &" ".repeat(length))).await;
        assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{answer}");
        assert!(answer.contains("\r\nconnection: close\r\n"), "{answer}");
    }
    let read_whole = server.play(&game, json!({ "move": "sideways" })).await;
    assert!(read_whole.status == 422 && !read_whole.headers.contains_key("connection"));
}
