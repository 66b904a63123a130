//! Reading a PostgreSQL URL strictly. sqlx ignores what it does not understand, so a typing mistake
//! could turn the check of the server's certificate off.

use std::env;
use std::net::IpAddr;
use std::str::FromStr;

use sqlx::postgres::{PgConnectOptions, PgSslMode};

const OPTIONS: [&str; 12] = [
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];
const SSL_MODES: &str = "disable, allow, prefer, require, verify-ca or verify-full";

/// No error repeats a value, since any might be a password.
pub fn parse(url: &str) -> Result<PgConnectOptions, String> {
    check_variable::<PgSslMode>("PGSSLMODE", SSL_MODES)?;
    check_variable::<u16>("PGPORT", "a port")?;
    check_variable::<IpAddr>("PGHOSTADDR", "an IP address")?;
    if url.contains('#') {
        return Err("all that follows a # would be ignored; write it as %23".into());
    }
    let mut has_root = env::var_os("PGSSLROOTCERT").is_some_and(|path| !path.is_empty());
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    // An unescaped ? or & in a password makes the rest of it look like an option.
    let mut may_be_secret = query.contains('@') && !address.contains('@');
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        match usual_name(&name) {
            "sslmode" if value.parse::<PgSslMode>().is_err() => {
                return Err(format!("sslmode must be {SSL_MODES}"));
            }
            "sslrootcert" => has_root = true,
            "password" => may_be_secret = true,
            known if OPTIONS.contains(&known) => {}
            _ => return Err(unknown_option(&name, may_be_secret)),
        }
    }
    let options: PgConnectOptions =
        url.parse().map_err(|error| format!("this is no PostgreSQL URL: {error}"))?;
    match options.get_ssl_mode() {
        PgSslMode::Allow | PgSslMode::Prefer | PgSslMode::Require if has_root => {
            Err("sslrootcert or PGSSLROOTCERT would not be checked; add sslmode=verify-full".into())
        }
        _ => Ok(options),
    }
}

/// sqlx has names of its own beside libpq's.
fn usual_name(name: &str) -> &str {
    match name {
        "ssl-mode" => "sslmode",
        "ssl-root-cert" | "ssl-ca" => "sslrootcert",
        "ssl-cert" => "sslcert",
        "ssl-key" => "sslkey",
        "statement-cache-capacity" => "options",
        _ if name.starts_with("options[") && name.ends_with(']') => "options",
        _ => name,
    }
}

fn unknown_option(name: &str, may_be_secret: bool) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte));
    let which = if is_plain && !may_be_secret { format!("`{name}`") } else { "one of them".into() };
    format!("the URL's options may be {}, but {which} is unknown", OPTIONS.join(", "))
}

fn check_variable<T: FromStr>(name: &str, expected: &str) -> Result<(), String> {
    let value = env::var_os(name).unwrap_or_default();
    let is_valid = value.is_empty() || value.to_string_lossy().parse::<T>().is_ok();
    if is_valid { Ok(()) } else { Err(format!("{name} must be {expected}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_be_ignored_is_refused_without_repeating_a_secret() {
        for (rest, words) in [
            ("me:hidden@host/games?sslMode=verify-full", "`sslMode` is unknown"),
            ("host/games?sslpassword=hidden", "`sslpassword` is unknown"),
            ("host/games?options[search_path=hidden", "is unknown"),
            ("host/games?password=half&hidden", "one of them is unknown"),
            ("host/games?password:hidden", "one of them is unknown"),
            ("me:12?hidden=@host/games", "one of them is unknown"),
            ("host/games?sslmode=verify-full;password=hidden", "sslmode must be"),
            ("host/games?password=hidden#&sslmode=verify-full", "%23"),
            ("host/games?sslmode=require&sslrootcert=hidden", "add sslmode=verify-full"),
        ] {
            let error = parse(&format!("postgres://{rest}")).unwrap_err();
            assert!(error.contains(words) && !error.contains("hidden"), "{rest}: {error}");
        }
    }

    #[test]
    fn known_options_take_effect() {
        let url =
            "postgres://host?ssl-mode=verify-full&ssl-ca=ca.pem&dbname=games&options[geqo]=off";
        let options = parse(url).unwrap();
        assert!(matches!(options.get_ssl_mode(), PgSslMode::VerifyFull));
        assert_eq!(
            (options.get_database(), options.get_options()),
            (Some("games"), Some("-c geqo=off"))
        );
    }
}
