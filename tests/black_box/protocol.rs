//! What HTTP and RFC 6455 ask of a server.

use reqwest::Method;

use crate::harness::{Reply, Server};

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
