//! Games that bots play on the server.

mod adoption;
mod house;
mod runner;

pub use self::adoption::Adopter;
pub use self::house::House;
pub use self::runner::BotRunner;
