/** The address is `#/view?fields`, so the server has one page, and any link can be shared. */

/** The address of the view that is shown. */
let shown = location.hash;

/**
 * Reads the address, for a view that is about to be shown.
 * @returns {{ name: string, fields: URLSearchParams }}
 */
export function enterRoute() {
  shown = location.hash;
  const [name = "", ...query] = shown.slice(2).split("?");
  return { name, fields: new URLSearchParams(query.join("?")) };
}

/**
 * Empty fields are left out.
 * @param {string} view
 * @param {Record<string, string | null | undefined>} fields
 */
export function linkTo(view, fields = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value) query.set(name, value);
  }
  const readable = String(query).replaceAll("%2C", ",").replaceAll("%2F", "/");
  return `#/${view}${readable && "?"}${readable}`;
}

/** A link changes the address at once, but the view runs on until `hashchange`, and must not undo that. */
function isLeaving() {
  return location.hash !== shown;
}

/**
 * Changes the address, and leaves the view as it is.
 * @param {string} link
 */
export function showInAddress(link) {
  if (isLeaving()) return;
  history.replaceState(null, "", link);
  shown = location.hash;
}

/**
 * Opens another view, unless the user is already on the way to one.
 * @param {string} link
 * @param {"assign" | "replace"} method With `replace`, Back skips the view that is left.
 */
export function goTo(link, method = "assign") {
  if (!isLeaving()) location[method](link);
}

/** Builds the view afresh, unless the user is on the way to another. */
export function showAgain() {
  if (!isLeaving()) dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * @param {URLSearchParams} fields
 * @returns {import("./types.js").GameName}
 */
export function gameIn(fields) {
  return fields.get("game") === "blocks" ? "blocks" : "2048";
}

/**
 * A field that goes into a path, where a shared link must not be able to name another route.
 * @param {URLSearchParams} fields
 * @param {string} name
 */
export function idIn(fields, name) {
  return (fields.get(name) ?? "").replace(/[^0-9a-f-]/gi, "-");
}

/**
 * The address of a position in the Analyse view.
 * @param {{ board: number[][] } | import("./types.js").FieldPosition} position
 * @param {any} rules Those of its game.
 */
export function linkToAnalyse(position, rules) {
  if ("board" in position) {
    const board = position.board.map((row) => row.join(",")).join("/");
    const odds = rules.four_probability === 0.1 ? "" : String(rules.four_probability);
    return linkTo("analyse", { game: "2048", board, four_probability: odds });
  }
  const { field, piece, queue, hold, level, combo, back_to_back, incoming } = position;
  return linkTo("analyse", {
    game: "blocks",
    field: field.join("/"),
    piece,
    queue: queue.join(","),
    hold,
    level: String(level),
    combo: String(combo),
    back_to_back: back_to_back ? "true" : "",
    incoming: incoming ? String(incoming) : "",
    rules: JSON.stringify(rules),
  });
}
