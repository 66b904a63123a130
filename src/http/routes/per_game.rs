//! The routes under `/v1/{game}`, each with its description. They are the same for every game.

use axum::Router;
use axum::handler::Handler;

use super::lists::{self, Leaderboard, LeaderboardFilter, ListFilter};
use super::paging::Page;
use super::solver::{Bots, QueryForm, SearchForm};
use super::{batch, challenges, games, models, solver};
use crate::hosted::HostedGame;
use crate::http::middleware::access::Cost;
use crate::http::openapi::{Document, Operation, Shapes};
use crate::http::request::Games;
use crate::http::stream;
use crate::http::stream::{ChannelPace, FrameRate, UrlToken};
use crate::live::{BotChoice, StandingsFilter, Uploaded};

const NEW_GAME: &str =
    "The new game, with the token that controls it. Keep the token: it is not shown again.";
pub const HIDDEN: &str =
    "While a challenge is open, a person's game in it takes its token, and a bot's is hidden.";

pub struct Routes<'a, G: HostedGame> {
    document: &'a mut Document,
    pub router: Router<Games<G>>,
}

impl<'a, G: HostedGame> Routes<'a, G> {
    pub fn new(document: &'a mut Document) -> Self {
        Self { document, router: Router::new() }
    }

    pub fn add<T: 'static>(&mut self, handler: impl Handler<T, Games<G>>, operation: Operation) {
        let route = operation.of_game(G::NAME, G::TYPE_NAME).route(self.document, handler);
        self.router = std::mem::take(&mut self.router).merge(route);
    }
}

pub fn of_game<G: HostedGame>(document: &mut Document) -> Router<Games<G>> {
    let shapes = Shapes::of::<G>(document);
    let mut routes = Routes::new(document);
    add_solver(&mut routes, &shapes);
    add_collections(&mut routes, &shapes);
    add_one_game(&mut routes, &shapes);
    add_challenges(&mut routes, &shapes);
    add_streams(&mut routes, &shapes);
    add_models(&mut routes);
    routes.router
}

fn add_solver<G: HostedGame>(routes: &mut Routes<G>, shapes: &Shapes) {
    let (query, bots) = (routes.document.form::<QueryForm<G>>(), routes.document.named::<Bots>());
    routes.add(
        solver::best_move,
        Operation::post("/best-move", "bestMove", "Rank every legal move of a position")
            .costs(Cost::Search)
            .describe("No game is needed. Give at most one of `depth`, `nodes` and `time_ms`.")
            .body(&shapes.query)
            .answers(&shapes.answer),
    );
    routes.add(
        solver::best_move,
        Operation::get("/best-move", "bestMoveByUrl", "The same, with the fields in the URL")
            .costs(Cost::Search)
            .parameters(&query)
            .answers(&shapes.answer),
    );
    routes.add(
        batch::best_moves,
        Operation::post("/best-moves", "bestMoves", "Rank the moves of many positions").costs(Cost::Search)
            .describe("Results come in order, within one time limit. A bad query, or one that the limit cuts short, gets a problem in its place.")
            .body(&shapes.batch)
            .answers(&shapes.results),
    );
    let (written, read) =
        (routes.document.form::<(G::Query,)>(), routes.document.inline::<G::View>());
    routes.add(
        solver::position::<G>,
        Operation::post(
            "/position",
            "readPosition",
            "A position in any form, as a state would give it",
        )
        .costs(Cost::Search)
        .body(&written)
        .answers(&read),
    );
    routes.add(
        solver::bots::<G>,
        Operation::get("/bots", "bots", "The bots, what each needs and what its values mean")
            .answers(&bots),
    );
}

fn add_collections<G: HostedGame>(routes: &mut Routes<G>, shapes: &Shapes) {
    let document = &mut routes.document;
    let (list_filter, table_filter) =
        (document.form::<(ListFilter, Page)>(), document.form::<(LeaderboardFilter,)>());
    let leaderboard = document.named::<Leaderboard>();
    routes.add(
        games::create,
        Operation::post("/games", "createGame", "Start a game")
            .describe("With `bot`, the server plays it. With a player's token, it belongs to them.")
            .takes_token()
            .takes_idempotency_key()
            .body(&shapes.creation)
            .creates(201, NEW_GAME, &shapes.created),
    );
    routes.add(
        lists::list,
        Operation::get("/games", "listGames", "List games, newest first")
            .listing()
            .costs(Cost::Download)
            .parameters(&list_filter)
            .answers(&shapes.list),
    );
    routes.add(
        games::import,
        Operation::post(
            "/replays",
            "importReplay",
            "Check a replay and store it as an unranked game",
        )
        .costs(Cost::Search)
        .describe("A replay that is refused has its first wrong step named. In 2048, the body may also be a replay from 2048verse.")
        .takes_token()
        .takes_idempotency_key()
        .body(&shapes.replay)
        .creates(201, NEW_GAME, &shapes.created),
    );
    routes.add(
        lists::leaderboard,
        Operation::get("/leaderboard", "leaderboard", "The best finished games").listing()
            .describe("A game is ranked if it had a standard start and the server's seed, and no undo, hint or change of hands.")
            .parameters(&table_filter)
            .answers(&leaderboard),
    );
}

fn add_one_game<G: HostedGame>(routes: &mut Routes<G>, shapes: &Shapes) {
    let hint = routes.document.form::<SearchForm<G>>();
    let sampling = routes.document.form::<(games::Sampling,)>();
    routes.add(
        games::read,
        Operation::get("/games/{id}", "getGame", "A game's state")
            .describe(HIDDEN)
            .takes_token()
            .answers(&shapes.state),
    );
    routes.add(
        games::amend,
        Operation::patch("/games/{id}", "amendGame", "Hand a game to a bot, take it back, or rename it or its player")
            .describe("Raises `seq` and sends spectators a snapshot. A change of hands makes the game unranked.")
            .needs_token()
            .body(&shapes.amendment)
            .answers(&shapes.state),
    );
    routes.add(
        games::delete,
        Operation::delete("/games/{id}", "deleteGame", "Delete a game, and stop its bot")
            .needs_token()
            .answers_nothing(),
    );
    routes.add(
        games::play,
        Operation::post("/games/{id}/moves", "move", "Make a move")
            .describe("Repeating the move that was accepted at `seq` answers with the current state and changes nothing.")
            .needs_token()
            .body(&shapes.move_request)
            .answers(&shapes.state),
    );
    routes.add(
        games::undo,
        Operation::post("/games/{id}/undo", "undo", "Take a move back")
            .describe(
                "It works after the game is over too, unless that is a player's ranked game. The same move then meets the same chance.",
            )
            .needs_token()
            .body(&shapes.undo_request)
            .answers(&shapes.state),
    );
    routes.add(
        solver::hint,
        Operation::get("/games/{id}/hint", "hint", "Rank the moves of a game's position")
            .costs(Cost::Search)
            .describe("A hint makes the game unranked.")
            .needs_token()
            .parameters(&hint)
            .answers(&shapes.answer),
    );
    routes.add(
        games::history,
        Operation::get(
            "/games/{id}/history",
            "getHistory",
            "Positions from a game's start to its present, evenly spread",
        )
        .describe(HIDDEN)
        .takes_token()
        .costs(Cost::Search)
        .parameters(&sampling)
        .answers(&shapes.history),
    );
    routes.add(
        games::replay,
        Operation::get(
            "/games/{id}/replay",
            "getReplay",
            "Every standing move, with its chance outcome",
        )
        .describe(HIDDEN)
        .takes_token()
        .costs(Cost::Download)
        .answers(&shapes.replay),
    );
}

fn add_challenges<G: HostedGame>(routes: &mut Routes<G>, shapes: &Shapes) {
    let filter = routes.document.form::<(StandingsFilter,)>();
    routes.add(
        challenges::create,
        Operation::post("/challenges", "createChallenge", "Set a challenge, in which everyone meets the same chance")
            .describe("It takes the rules and the start as a new game does, and its seed is never shown. Create a game with its id as `challenge` to join it.")
            .body(&shapes.new_challenge)
            .creates(201, "The new challenge.", &shapes.challenge),
    );
    routes.add(
        challenges::read,
        Operation::get("/challenges/{challenge}", "getChallenge", "A challenge and its standings")
            .costs(Cost::Download)
            .takes_token()
            .parameters(&filter)
            .answers(&shapes.challenge),
    );
    routes.add(
        stream::race,
        Operation::get("/challenges/{challenge}/stream", "streamChallenge", "Watch a challenge over a WebSocket")
            .describe(
                "A `snapshot` comes first, and replaces all before it. An `update` has the standings and the games that \
                 have changed. `over` is the last snapshot. Games are shown once every seat is taken, and only as far as \
                 the slowest person has come.",
            )
            .streams(&shapes.race_frame),
    );
}

fn add_streams<G: HostedGame>(routes: &mut Routes<G>, shapes: &Shapes) {
    let (of_game, channel) = (
        routes.document.form::<(FrameRate, UrlToken)>(),
        routes.document.form::<(BotChoice, ChannelPace, FrameRate)>(),
    );
    routes.add(
        stream::game,
        Operation::get("/games/{id}/stream", "streamGame", "Watch or play one game over a WebSocket")
            .describe(
                "A `snapshot` comes first and after any gap, then a `move` or an `undo` for each step, then `over`. \
                 To play, send `{\"type\": \"move\", \"move\": …, \"token\": …}` or `{\"type\": \"undo\", \"token\": …}`, \
                 with `seq` if you like. `{\"type\": \"hint\", \"token\": …}` takes the fields of the hint route, and \
                 is answered by a `hint` frame. Deletion closes the socket with 4404, and a shutdown with 1001.",
            )
            .parameters(&of_game)
            .streams(&shapes.frame),
    );
    routes.add(
        stream::solver,
        Operation::get("/solver", "solverSocket", "Ask for best moves over a WebSocket, and see each depth")
            .describe(
                "Send the fields of a best-move request with an `id`, which is a string or a number. A `depth` frame comes \
                 for each depth that is finished, and then an `answer` or an `error`. `{\"type\": \"cancel\", \"id\": …}` \
                 ends a query, with a `cancelled` frame.",
            )
            .streams(&shapes.solver_frame),
    );
    routes.add(
        stream::house,
        Operation::get(
            "/watch",
            "watchHouse",
            "Watch the house bot over a WebSocket, game after game",
        )
        .describe("A `snapshot` opens each game. The bot runs only while someone watches.")
        .parameters(&channel)
        .streams(&shapes.frame),
    );
}

fn add_models<G: HostedGame>(routes: &mut Routes<G>) {
    let uploaded = routes.document.named::<Uploaded>();
    routes.add(
        models::upload,
        Operation::post(
            "/models",
            "uploadModel",
            "Upload a model, to name as `model` wherever `bot` is taken",
        )
        .needs_key()
        .takes_file()
        .creates(
            201,
            "The model's hash. The same file always has the same one.",
            &uploaded,
        ),
    );
    routes.add(
        models::download,
        Operation::get("/models/{hash}", "getModel", "A model that was uploaded, or made by a job")
            .costs(Cost::Download)
            .answers_file(),
    );
}
