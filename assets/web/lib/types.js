/**
 * The parts of the API's answers that the page reads. `openapi.yaml` has them whole.
 *
 * @typedef {(fields: URLSearchParams, signal: AbortSignal) => HTMLElement} View
 *   `signal` aborts when the user leaves it.
 * @typedef {"2048" | "blocks"} GameName
 *
 * @typedef {object} Common
 * @property {string} id
 * @property {number} seq
 * @property {number} score
 * @property {number} move_count
 * @property {boolean} over
 * @property {boolean} ranked
 * @property {string | null} player
 * @property {string | null} bot
 * @property {string} [stopped_bot]
 * @property {number | null} pace_ms
 * @property {string} [title]
 * @property {string} [challenge]
 * @property {string} created_at
 *
 * @typedef {{ row: number, col: number }} Place
 * @typedef {{ from: Place, to: Place, value: number, merged: boolean }} Slide
 * @typedef {{ spawn: Place, slides: Slide[] }} LastSlide
 * @typedef {{ rows: number, cols: number, four_probability: number }} BoardRules
 * @typedef {{ board: number[][], legal_moves: string[], won: boolean, rules: BoardRules, last: LastSlide | null }} BoardView
 * @typedef {Common & BoardView} BoardState
 * @typedef {{ move: string, value: number, chance: number | null, gained: number, board: number[][] }} RankedSlide
 *
 * @typedef {[number, number]} Cell
 * @typedef {string | { name: string, shape: string[] }} PieceRule
 * @typedef {object} Rules
 * @property {number} width
 * @property {number} height
 * @property {PieceRule[]} pieces
 * @property {string} movement
 * @property {string} top_out
 * @property {number} previews
 * @property {boolean} hold
 * @property {number | null} max_pieces
 * @property {{ rows: number[], per_piece: number }} scoring
 * @property {boolean} [half_turn]
 * @property {{ i: string, half_turn: string, own: Record<string, Record<string, Cell[]>> }} [kicks]
 * @property {string} [all_spin]
 * @property {object} [attack]
 * @property {{ chance: number }} [garbage]
 *
 * @typedef {object} FieldPosition
 * @property {string[]} field
 * @property {string} piece
 * @property {string[]} queue
 * @property {string | null} hold
 * @property {boolean} can_hold
 * @property {number} level
 * @property {number} combo
 * @property {boolean} back_to_back
 * @property {number} incoming
 *
 * @typedef {{ cells: Cell[], use_hold?: boolean }} Move
 * @typedef {Move & { piece: string, lines: number, attack: number, spin: string, inputs: string[], value: number }} Placement
 * @typedef {{ bot: string, model?: string, nodes: number, count: number }} AssistTerms
 * @typedef {{ cells: Cell[], piece: string, inputs: string[], cleared_rows: number[] }} LastPlacement
 * @typedef {FieldPosition & { rules: Rules, last: LastPlacement | null }} FieldView
 * @typedef {Common & FieldView & { lines: number, attack: number, assisted: boolean, assist: AssistTerms }} FieldState
 *
 * @typedef {BoardState | FieldState} State
 *
 * @typedef {object} Embedding What a game on another site is shown with.
 * @property {GameName} game
 * @property {AbortSignal} signal
 * @property {HTMLElement} scope
 * @property {(name: string) => string | undefined} attribute
 * @property {(state: State) => void} onState
 *
 * @typedef {object} Entrant A row of a challenge's standings.
 * @property {string} id
 * @property {number} seat
 * @property {string | null} player
 * @property {string | null} bot
 * @property {number} score
 * @property {number} move_count
 * @property {boolean} over
 *
 * @typedef {object} Challenge
 * @property {string} id
 * @property {string | null} date
 * @property {any} rules
 * @property {string | null} closes_at
 * @property {number | null} seats
 * @property {number} entrants
 * @property {boolean} joinable
 * @property {boolean} open
 * @property {Entrant[]} standings
 * @property {Entrant & { rank: number }} [own]
 *
 * @typedef {{ position: any, score: number }} Standing
 * @typedef {object} Judgement
 * @property {number} number
 * @property {any} move
 * @property {any} best
 * @property {number} cost
 * @property {any} better
 * @property {number} loss
 * @property {boolean} blunder
 * @property {number | null} target
 * @property {number} chance
 * @property {number} best_chance
 * @property {number | null} points
 * @property {number | null} best_points
 * @typedef {Standing & Judgement} Judged
 *
 * @typedef {object} Review
 * @property {string} bot
 * @property {number | null} accuracy
 * @property {number | null} agreement
 * @property {number[]} blunders
 * @property {number | null} next_move
 * @property {Standing} end
 * @property {Judged[]} moves
 */

/**
 * @template Ranked
 * @typedef {{ moves: Ranked[], target?: number, bot: string, unit: string, depth: number, nodes: number, elapsed_ms: number }} Answer
 */

/**
 * @template Result
 * @template [Details={}]
 * @typedef {object} Job
 * @property {string} id
 * @property {string} kind
 * @property {string} game
 * @property {string} status
 * @property {any} request
 * @property {string} created_at
 * @property {({ done: number, total: number, unit: string, stage?: string } & Details) | null} progress
 * @property {Result | null} result
 * @property {string | null} error
 */

export {};
