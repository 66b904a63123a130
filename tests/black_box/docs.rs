//! The OpenAPI document is current, the explorer is whole, and the manual's examples run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use reqwest::Method;
use serde_json::Value;

use crate::harness::{Job, Reply, Server};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What `key` holds, at every depth.
fn find_all<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    let within = |inner| find_all(inner, key);
    match value {
        Value::Object(fields) => fields.values().flat_map(within).chain(fields.get(key)).collect(),
        Value::Array(items) => items.iter().flat_map(within).collect(),
        _ => Vec::new(),
    }
}

#[tokio::test]
async fn openapi_yaml_is_current_and_whole() {
    let served = Server::start().get("/openapi.yaml").await.ok();
    let (served, path) = (served.as_str().unwrap(), in_project("openapi.yaml"));
    if env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(&path, served).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == served,
        "it is stale: run UPDATE_OPENAPI=1 cargo test openapi"
    );

    let document: Value = yaml_serde::from_str(served).unwrap();
    let references: Vec<_> =
        find_all(&document, "$ref").into_iter().flat_map(Value::as_str).collect();
    assert!(references.contains(&"#/components/schemas/Twenty48State"));
    for reference in references {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference} leads nowhere");
    }
    for parts in find_all(&document, "allOf") {
        let mut types = parts.as_array().unwrap().iter().filter_map(|part| part.get("type"));
        assert!(types.all(|name| name == "object"), "nothing is all of {parts}");
    }
    let combo = &document["components"]["schemas"]["BlocksScoring"]["properties"]["combo"];
    assert_eq!(combo["type"], "integer");
    assert!(combo["description"].as_str().unwrap().starts_with("Added to a clear"));
}

#[tokio::test]
async fn the_explorer_needs_no_other_host() {
    let server = Server::start();
    let page = server.get("/docs").await.ok();
    let links = page
        .as_str()
        .unwrap()
        .split(['<', ' '])
        .filter_map(|word| word.strip_prefix("src=").or(word.strip_prefix("href=")));
    let files: Vec<_> =
        links.map(|link| link.split('"').nth(1).unwrap().trim_start_matches("./")).collect();
    assert!(files.contains(&"swagger-ui-bundle.js"), "{files:?}");
    for file in files {
        assert_eq!(server.get(&format!("/docs/{file}")).await.status, 200, "{file}");
    }
    let settings =
        server.get("/docs/swagger-initializer.js").await.ok().to_string().replace(['\\', ' '], "");
    assert!(
        settings.contains(r#""validatorUrl":"none""#) && settings.contains("./openapi.yaml"),
        "{settings}"
    );
    let document = server.get("/docs/openapi.yaml").await.ok();
    let document: Value = yaml_serde::from_str(document.as_str().unwrap()).unwrap();
    assert_eq!(document["servers"][0]["url"], "..");
}

#[tokio::test]
async fn the_page_is_served_from_its_own_folder_and_revalidated() {
    let server = Server::start();
    assert!(server.get("/").await.ok().as_str().unwrap().contains("web/main.js"));
    let script = server.get("/web/main.js").await;
    assert_eq!(script.headers["content-type"], "text/javascript");
    let again = server
        .request(Method::GET, "/web/main.js")
        .header("if-none-match", &script.headers["etag"]);
    assert_eq!(Reply::to(again).await.status, 304);
    for absent in ["/web/absent.js", "/web/lib", "/web/..%2Freport.css"] {
        server.get(absent).await.problem(404, "not_found", "no route");
    }
}

/// Makes the request of a `curl` line, as far as the manual uses that tool.
async fn curl(server: &Server, line: &str) -> Reply {
    let mut words = shlex::split(line).unwrap().into_iter().skip(1);
    let (mut method, mut path, mut headers, mut body) = (None, String::new(), Vec::new(), None);
    while let Some(word) = words.next() {
        match word.as_str() {
            "-X" => method = words.next().map(|name| name.parse().unwrap()),
            "-H" => headers.extend(words.next()),
            "-d" => body = words.next(),
            "--data-binary" => {
                body = words.next().map(|file| fs::read_to_string(in_project(&file[1..])).unwrap())
            }
            url => path = url.strip_prefix("localhost:2048").expect(line).to_owned(),
        }
    }
    let method = method.unwrap_or(if body.is_some() { Method::POST } else { Method::GET });
    let request = server.request(method, &path).body(body.unwrap_or_default());
    let headers = headers.iter().map(|header| header.split_once(": ").unwrap());
    Reply::to(headers.fold(request, |request, (name, value)| request.header(name, value))).await
}

/// The Markdown files in a folder, at any depth.
fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// Runs a page's `curl` lines in order, and sets variables from their answers as its reader would.
/// Gives the count of lines.
async fn follow(server: &Server, page: &Path) -> usize {
    let text = fs::read_to_string(page).unwrap().replace("\n  ", " ");
    let lines: Vec<_> = text.lines().filter(|line| line.starts_with("curl ")).collect();
    let mut variables: HashMap<&str, String> = HashMap::new();
    for line in &lines {
        if line.contains("$JOB/files/") {
            let path = format!("/v1/jobs/{}", variables["$JOB"]);
            server.result(&Job { path, token: String::new() }).await;
        }
        let line = variables
            .iter()
            .fold(line.to_string(), |line, (&name, value)| line.replace(name, value));
        let reply = curl(server, &line).await;
        assert!(reply.status < 300, "{}: {line}: {}", page.display(), reply.body);

        let fields: &[(&str, &str)] = match line.split(' ').nth(1).unwrap().rsplit('/').next() {
            Some("games") => &[("$ID", "id"), ("$TOKEN", "token")],
            Some("players") => &[("$PLAYER", "token")],
            Some("challenges") => &[("$CHALLENGE", "id")],
            Some("jobs") => &[("$JOB", "id"), ("$TOKEN", "token")],
            Some("models") => &[("$MODEL", "model")],
            _ => &[],
        };
        for &(name, field) in fields {
            variables.insert(name, reply.body[field].as_str().unwrap().to_owned());
        }
    }
    lines.len()
}

#[tokio::test]
async fn the_manuals_curl_lines_work() {
    let server = Server::start();
    assert!(follow(&server, &in_project("README.md")).await > 0);
    let mut count = 0;
    for page in pages_in(&in_project("docs")) {
        count += follow(&server, &page).await;
    }
    assert!(count > 50, "only {count} lines were found");
}
