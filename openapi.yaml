openapi: 3.1.0
info:
  title: Tilewright
  version: 0.1.0
  description: A game-and-solver server. A body is read as JSON whatever its Content-Type, and an empty one means `{}`. Ignore answer fields, frame types and error codes that you do not know.
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
paths:
  /v1/2048/best-move:
    post:
      operationId: bestMoveTwenty48
      summary: Rank every legal move of a position
      description: No game is needed. Give at most one of `depth`, `nodes` and `time_ms`.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48Query'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Answer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
    get:
      operationId: bestMoveByUrlTwenty48
      summary: The same, with the fields in the URL
      parameters:
      - name: board
        in: query
        required: true
        schema:
          $ref: '#/components/schemas/Twenty48Board'
          description: The tiles.
        description: The tiles.
      - name: format
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Twenty48Format'
          description: How `board` writes its tiles.
      - name: rows
        in: query
        required: false
        schema:
          type: integer
          description: With `cols`, the shape of a board that is one flat list of cells and is not square.
          maximum: 16
          minimum: 2
        description: With `cols`, the shape of a board that is one flat list of cells and is not square.
      - name: cols
        in: query
        required: false
        schema:
          type: integer
          description: With `rows`.
          maximum: 16
          minimum: 2
        description: With `rows`.
      - name: four_probability
        in: query
        required: false
        schema:
          type: number
          format: double
          description: The chance that a spawn is a 4 (default 0.1).
          maximum: 1
          minimum: 0
        description: The chance that a spawn is a 4 (default 0.1).
      - name: target
        in: query
        required: false
        schema:
          type: integer
          format: int64
          description: |-
            The tile that each `chance` is of making: a power of two. The bot plays for one that a request
            gives. With none, it is 2048, or twice the largest tile if that is more.
          minimum: 4
        description: |-
          The tile that each `chance` is of making: a power of two. The bot plays for one that a request
          gives. With none, it is 2048, or twice the largest tile if that is more.
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: depth
        in: query
        required: false
        schema:
          type: integer
          maximum: 64
          minimum: 1
        description: Look this many of the player's moves ahead, with no pruning that changes a value.
      - name: nodes
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 1000000000000
          minimum: 1
        description: Score about this many positions, spent as the bot sees fit.
      - name: time_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 1
        description: Give the best answer in this many milliseconds, counted from the request's arrival.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Answer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/best-moves:
    post:
      operationId: bestMovesTwenty48
      summary: Rank the moves of many positions
      description: Results come in order, within one time limit. A bad query, or one that the limit cuts short, gets a problem in its place.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48Batch'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Results'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/position:
    post:
      operationId: readPositionTwenty48
      summary: A position in any form, as a state would give it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                board:
                  $ref: '#/components/schemas/Twenty48Board'
                  description: The tiles.
                format:
                  oneOf:
                  - $ref: '#/components/schemas/Twenty48Format'
                    description: How `board` writes its tiles.
                  - type: 'null'
                rows:
                  type:
                  - integer
                  - 'null'
                  description: With `cols`, the shape of a board that is one flat list of cells and is not square.
                  maximum: 16
                  minimum: 2
                cols:
                  type:
                  - integer
                  - 'null'
                  description: With `rows`.
                  maximum: 16
                  minimum: 2
                four_probability:
                  type:
                  - number
                  - 'null'
                  format: double
                  description: The chance that a spawn is a 4 (default 0.1).
                  maximum: 1
                  minimum: 0
              required:
              - board
              examples:
              - board:
                - - 2
                  - 2
                  - 0
                  - 0
                - - 0
                  - 4
                  - 0
                  - 0
                - - 0
                  - 0
                  - 0
                  - 0
                - - 0
                  - 0
                  - 0
                  - 8
              additionalProperties: false
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                type: object
                required:
                - board
                - legal_moves
                - won
                - rules
                - last
                properties:
                  board:
                    type: array
                    items:
                      type: array
                      items:
                        type: integer
                        format: int64
                        minimum: 0
                    description: Rows of tile values, top first; 0 is empty.
                  legal_moves:
                    type: array
                    items:
                      $ref: '#/components/schemas/Twenty48Move'
                  won:
                    type: boolean
                    description: Whether the target tile has been reached.
                  rules:
                    $ref: '#/components/schemas/Twenty48Rules'
                  last:
                    oneOf:
                    - $ref: '#/components/schemas/Twenty48LastMove'
                      description: Null at creation and after an undo.
                    - type: 'null'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/bots:
    get:
      operationId: botsTwenty48
      summary: The bots, what each needs and what its values mean
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Bots'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games:
    post:
      operationId: createGameTwenty48
      summary: Start a game
      description: With `bot`, the server plays it. With a player's token, it belongs to them.
      security:
      - {}
      - token: []
      parameters:
      - name: Idempotency-Key
        in: header
        description: A secret of your own. For a day, repeating the request with it gives the same game or job.
        schema:
          type: string
          minLength: 22
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48Creation'
      responses:
        '201':
          description: 'The new game, with the token that controls it. Keep the token: it is not shown again.'
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Created'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
    get:
      operationId: listGamesTwenty48
      summary: List games, newest first
      parameters:
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum:
          - live
          - moving
          - over
        description: '`live` games are all that are not over, and `moving` ones those of them that have just moved.'
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
        description: The most games to give (default 20).
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48List'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/replays:
    post:
      operationId: importReplayTwenty48
      summary: Check a replay and store it as an unranked game
      description: A replay that is refused has its first wrong step named. In 2048, the body may also be a replay from 2048verse.
      security:
      - {}
      - token: []
      parameters:
      - name: Idempotency-Key
        in: header
        description: A secret of your own. For a day, repeating the request with it gives the same game or job.
        schema:
          type: string
          minLength: 22
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48Replay'
      responses:
        '201':
          description: 'The new game, with the token that controls it. Keep the token: it is not shown again.'
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Created'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/leaderboard:
    get:
      operationId: leaderboardTwenty48
      summary: The best finished games
      description: A game is ranked if it had a standard start and the server's seed, and no undo, hint or change of hands.
      parameters:
      - name: period
        in: query
        required: false
        schema:
          type: string
          enum:
          - day
          - week
          - month
          - all
        description: Only the games that ended today, this week or this month, by UTC. The default is `all`.
      - name: preset
        in: query
        required: false
        schema:
          type: string
          description: Only the tables of this preset, such as `4x4` or `modern`.
        description: Only the tables of this preset, such as `4x4` or `modern`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
        description: The most games in each table (default 10).
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Leaderboard'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}:
    get:
      operationId: getGameTwenty48
      summary: A game's state
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48State'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
    patch:
      operationId: amendGameTwenty48
      summary: Hand a game to a bot, take it back, or rename it or its player
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: Raises `seq` and sends spectators a snapshot. A change of hands makes the game unranked.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48Amendment'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48State'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
    delete:
      operationId: deleteGameTwenty48
      summary: Delete a game, and stop its bot
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      security:
      - token: []
      responses:
        '204':
          description: Done.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}/moves:
    post:
      operationId: moveTwenty48
      summary: Make a move
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: Repeating the move that was accepted at `seq` answers with the current state and changes nothing.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48MoveRequest'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48State'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}/undo:
    post:
      operationId: undoTwenty48
      summary: Take a move back
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: It works after the game is over too, unless that is a player's ranked game. The same move then meets the same chance.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48UndoRequest'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48State'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}/hint:
    get:
      operationId: hintTwenty48
      summary: Rank the moves of a game's position
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: target
        in: query
        required: false
        schema:
          type: integer
          format: int64
          description: |-
            The tile that each `chance` is of making: a power of two. The bot plays for one that a request
            gives. With none, it is 2048, or twice the largest tile if that is more.
          minimum: 4
        description: |-
          The tile that each `chance` is of making: a power of two. The bot plays for one that a request
          gives. With none, it is 2048, or twice the largest tile if that is more.
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: depth
        in: query
        required: false
        schema:
          type: integer
          maximum: 64
          minimum: 1
        description: Look this many of the player's moves ahead, with no pruning that changes a value.
      - name: nodes
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 1000000000000
          minimum: 1
        description: Score about this many positions, spent as the bot sees fit.
      - name: time_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 1
        description: Give the best answer in this many milliseconds, counted from the request's arrival.
      description: A hint makes the game unranked.
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Answer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}/history:
    get:
      operationId: getHistoryTwenty48
      summary: Positions from a game's start to its present, evenly spread
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: count
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 2
        description: The most positions to give (default 20).
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48History'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}/replay:
    get:
      operationId: getReplayTwenty48
      summary: Every standing move, with its chance outcome
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Replay'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/challenges:
    post:
      operationId: createChallengeTwenty48
      summary: Set a challenge, in which everyone meets the same chance
      description: It takes the rules and the start as a new game does, and its seed is never shown. Create a game with its id as `challenge` to join it.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Twenty48NewChallenge'
      responses:
        '201':
          description: The new challenge.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Challenge'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/challenges/{challenge}:
    get:
      operationId: getChallengeTwenty48
      summary: A challenge and its standings
      parameters:
      - name: challenge
        in: path
        required: true
        schema:
          type: string
          description: The challenge's id, `daily` for today's, or an earlier day's date.
      - name: players
        in: query
        required: false
        schema:
          type: string
          enum:
          - people
          - bots
        description: Only the standings of people, or of bots.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 250
          minimum: 1
        description: The most entrants to list (default 250).
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Challenge'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/challenges/{challenge}/stream:
    get:
      operationId: streamChallengeTwenty48
      summary: Watch a challenge over a WebSocket
      parameters:
      - name: challenge
        in: path
        required: true
        schema:
          type: string
          description: The challenge's id, `daily` for today's, or an earlier day's date.
      description: A `snapshot` comes first, and replaces all before it. An `update` has the standings and the games that have changed. `over` is the last snapshot. Games are shown once every seat is taken, and only as far as the slowest person has come.
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48RaceFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/games/{id}/stream:
    get:
      operationId: streamGameTwenty48
      summary: Watch or play one game over a WebSocket
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: max_fps
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: The most frames a second. A game that is faster comes as snapshots.
      - name: token
        in: query
        required: false
        schema:
          type: string
          description: 'For a game that a challenge hides: its token, which a browser cannot send as a header.'
        description: 'For a game that a challenge hides: its token, which a browser cannot send as a header.'
      description: 'A `snapshot` comes first and after any gap, then a `move` or an `undo` for each step, then `over`. To play, send `{"type": "move", "move": …, "token": …}` or `{"type": "undo", "token": …}`, with `seq` if you like. `{"type": "hint", "token": …}` takes the fields of the hint route, and is answered by a `hint` frame. Deletion closes the socket with 4404, and a shutdown with 1001.'
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Frame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/solver:
    get:
      operationId: solverSocketTwenty48
      summary: Ask for best moves over a WebSocket, and see each depth
      description: 'Send the fields of a best-move request with an `id`, which is a string or a number. A `depth` frame comes for each depth that is finished, and then an `answer` or an `error`. `{"type": "cancel", "id": …}` ends a query, with a `cancelled` frame.'
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48SolverFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/watch:
    get:
      operationId: watchHouseTwenty48
      summary: Watch the house bot over a WebSocket, game after game
      description: A `snapshot` opens each game. The bot runs only while someone watches.
      parameters:
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: pace_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 0
        description: The time from one move to the next (default 100); 0 is flat out.
      - name: max_fps
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: The most frames a second. A game that is faster comes as snapshots.
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Twenty48Frame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/models:
    post:
      operationId: uploadModelTwenty48
      summary: Upload a model, to name as `model` wherever `bot` is taken
      security:
      - key: []
      - {}
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        '201':
          description: The model's hash. The same file always has the same one.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Uploaded'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /v1/2048/models/{hash}:
    get:
      operationId: getModelTwenty48
      summary: A model that was uploaded, or made by a job
      parameters:
      - name: hash
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Twenty48
  /move:
    get:
      operationId: moveLetter
      summary: The best move as one letter
      tags:
      - Twenty48
      description: For front ends of macroxue's 2048 AI.
      parameters:
      - name: board
        in: query
        required: true
        schema:
          type: string
          description: One exponent a character, top left first; g is 65536.
          examples:
          - EDC1BA9187611111
        description: One exponent a character, top left first; g is 65536.
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: depth
        in: query
        required: false
        schema:
          type: integer
          maximum: 64
          minimum: 1
        description: Look this many of the player's moves ahead, with no pruning that changes a value.
      - name: nodes
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 1000000000000
          minimum: 1
        description: Score about this many positions, spent as the bot sees fit.
      - name: time_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 1
        description: Give the best answer in this many milliseconds, counted from the request's arrival.
      responses:
        '200':
          description: '`u`, `d`, `l` or `r`, or `g` if the game is over'
          content:
            text/plain:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/blocks/best-move:
    post:
      operationId: bestMoveBlocks
      summary: Rank every legal move of a position
      description: No game is needed. Give at most one of `depth`, `nodes` and `time_ms`.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksQuery'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksAnswer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
    get:
      operationId: bestMoveByUrlBlocks
      summary: The same, with the fields in the URL
      parameters:
      - name: rules
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        description: The default is `modern`.
      - name: piece
        in: query
        required: false
        schema:
          type: string
          description: The piece to place. It is needed unless a fumen gives one.
        description: The piece to place. It is needed unless a fumen gives one.
      - name: page
        in: query
        required: false
        schema:
          type: integer
          maximum: 100000
          minimum: 1
        description: Which page of a fumen to read (default 1).
      - name: field
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        description: The stack; the default is empty.
      - name: queue
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        description: The pieces to come.
      - name: hold
        in: query
        required: false
        schema:
          type: string
          description: The piece in hold.
        description: The piece in hold.
      - name: can_hold
        in: query
        required: false
        schema:
          type: boolean
          description: False if hold has been used on this piece.
        description: False if hold has been used on this piece.
      - name: level
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000000000
          minimum: 1
        description: The default is the rules' `start_level`, which is 1 in every preset.
      - name: combo
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 4294967295
          minimum: 0
        description: How many placements in a row have cleared.
      - name: back_to_back
        in: query
        required: false
        schema:
          type: boolean
          description: Whether the last clear was of four rows or by a T-spin.
        description: Whether the last clear was of four rows or by a T-spin.
      - name: incoming
        in: query
        required: false
        schema:
          type: integer
          maximum: 255
          minimum: 0
        description: The rows of an attack that waits to rise.
      - name: with_fields
        in: query
        required: false
        schema:
          type: boolean
          description: Whether each move has the `field` that it leaves.
        description: Whether each move has the `field` that it leaves.
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: depth
        in: query
        required: false
        schema:
          type: integer
          maximum: 64
          minimum: 1
        description: Look this many of the player's moves ahead, with no pruning that changes a value.
      - name: nodes
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 1000000000000
          minimum: 1
        description: Score about this many positions, spent as the bot sees fit.
      - name: time_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 1
        description: Give the best answer in this many milliseconds, counted from the request's arrival.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksAnswer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/best-moves:
    post:
      operationId: bestMovesBlocks
      summary: Rank the moves of many positions
      description: Results come in order, within one time limit. A bad query, or one that the limit cuts short, gets a problem in its place.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksBatch'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksResults'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/position:
    post:
      operationId: readPositionBlocks
      summary: A position in any form, as a state would give it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                rules:
                  $ref: '#/components/schemas/BlocksWrittenRules'
                  description: The default is `modern`.
                piece:
                  type:
                  - string
                  - 'null'
                  description: The piece to place. It is needed unless a fumen gives one.
                page:
                  oneOf:
                  - type: integer
                    maximum: 100000
                    minimum: 1
                  - type: 'null'
                  description: Which page of a fumen to read (default 1).
                field:
                  $ref: '#/components/schemas/BlocksField'
                  description: The stack; the default is empty.
                queue:
                  $ref: '#/components/schemas/BlocksQueue'
                  description: The pieces to come.
                hold:
                  type:
                  - string
                  - 'null'
                  description: The piece in hold.
                can_hold:
                  type:
                  - boolean
                  - 'null'
                  description: False if hold has been used on this piece.
                level:
                  oneOf:
                  - type: integer
                    maximum: 1000000000
                    minimum: 1
                  - type: 'null'
                  description: The default is the rules' `start_level`, which is 1 in every preset.
                combo:
                  oneOf:
                  - type: integer
                    format: int64
                    maximum: 4294967295
                    minimum: 0
                  - type: 'null'
                  description: How many placements in a row have cleared.
                back_to_back:
                  type:
                  - boolean
                  - 'null'
                  description: Whether the last clear was of four rows or by a T-spin.
                incoming:
                  oneOf:
                  - type: integer
                    maximum: 255
                    minimum: 0
                  - type: 'null'
                  description: The rows of an attack that waits to rise.
              examples:
              - field:
                - '###..#####'
                - '##...#####'
                - '###.######'
                piece: T
                queue: IOS
              additionalProperties: false
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                allOf:
                - type: object
                  description: A position, in the fields that `best-move` takes.
                  required:
                  - field
                  - piece
                  - queue
                  - hold
                  - can_hold
                  - level
                  - combo
                  - back_to_back
                  - incoming
                  properties:
                    field:
                      type: array
                      items:
                        type: string
                      description: Rows, top first, with empty rows above left out. A filled cell has its piece's first letter.
                    piece:
                      type: string
                      description: The piece to place.
                    queue:
                      type: array
                      items:
                        type: string
                      description: The pieces to come, next first.
                    hold:
                      type:
                      - string
                      - 'null'
                      description: The piece in hold.
                    can_hold:
                      type: boolean
                      description: Whether a move may use hold.
                    level:
                      type: integer
                      format: int64
                      description: What points are multiplied by.
                      minimum: 0
                    combo:
                      type: integer
                      format: int32
                      description: How many placements in a row have cleared.
                      minimum: 0
                    back_to_back:
                      type: boolean
                      description: Whether the last clear was of four rows or by a T-spin.
                    incoming:
                      type: integer
                      format: int32
                      description: The rows that wait to rise.
                      minimum: 0
                - type: object
                  required:
                  - lines
                  - attack
                  - fumen
                  - rules
                  - assist
                  - last
                  properties:
                    lines:
                      type: integer
                      format: int64
                      description: The rows cleared so far.
                      minimum: 0
                    attack:
                      type: integer
                      format: int64
                      description: The rows of attack so far, with those that cancelled incoming ones.
                      minimum: 0
                    fumen:
                      type:
                      - string
                      - 'null'
                      description: The field as a fumen; null unless it is 10 wide and filled no higher than 23 rows.
                    rules:
                      $ref: '#/components/schemas/BlocksRules'
                      description: The rules in full.
                    assist:
                      $ref: '#/components/schemas/BlocksAssist'
                      description: How the game's offers are made.
                    last:
                      oneOf:
                      - $ref: '#/components/schemas/BlocksLastMove'
                        description: Null at creation and after an undo.
                      - type: 'null'
                description: The state of a game of blocks.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/bots:
    get:
      operationId: botsBlocks
      summary: The bots, what each needs and what its values mean
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Bots'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games:
    post:
      operationId: createGameBlocks
      summary: Start a game
      description: With `bot`, the server plays it. With a player's token, it belongs to them.
      security:
      - {}
      - token: []
      parameters:
      - name: Idempotency-Key
        in: header
        description: A secret of your own. For a day, repeating the request with it gives the same game or job.
        schema:
          type: string
          minLength: 22
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksCreation'
      responses:
        '201':
          description: 'The new game, with the token that controls it. Keep the token: it is not shown again.'
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksCreated'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
    get:
      operationId: listGamesBlocks
      summary: List games, newest first
      parameters:
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum:
          - live
          - moving
          - over
        description: '`live` games are all that are not over, and `moving` ones those of them that have just moved.'
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
        description: The most games to give (default 20).
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          description: The `next` of the page before.
        description: The `next` of the page before.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksList'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/replays:
    post:
      operationId: importReplayBlocks
      summary: Check a replay and store it as an unranked game
      description: A replay that is refused has its first wrong step named. In 2048, the body may also be a replay from 2048verse.
      security:
      - {}
      - token: []
      parameters:
      - name: Idempotency-Key
        in: header
        description: A secret of your own. For a day, repeating the request with it gives the same game or job.
        schema:
          type: string
          minLength: 22
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksReplay'
      responses:
        '201':
          description: 'The new game, with the token that controls it. Keep the token: it is not shown again.'
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksCreated'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/leaderboard:
    get:
      operationId: leaderboardBlocks
      summary: The best finished games
      description: A game is ranked if it had a standard start and the server's seed, and no undo, hint or change of hands.
      parameters:
      - name: period
        in: query
        required: false
        schema:
          type: string
          enum:
          - day
          - week
          - month
          - all
        description: Only the games that ended today, this week or this month, by UTC. The default is `all`.
      - name: preset
        in: query
        required: false
        schema:
          type: string
          description: Only the tables of this preset, such as `4x4` or `modern`.
        description: Only the tables of this preset, such as `4x4` or `modern`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
        description: The most games in each table (default 10).
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Leaderboard'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}:
    get:
      operationId: getGameBlocks
      summary: A game's state
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
    patch:
      operationId: amendGameBlocks
      summary: Hand a game to a bot, take it back, or rename it or its player
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: Raises `seq` and sends spectators a snapshot. A change of hands makes the game unranked.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksAmendment'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
    delete:
      operationId: deleteGameBlocks
      summary: Delete a game, and stop its bot
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      security:
      - token: []
      responses:
        '204':
          description: Done.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/moves:
    post:
      operationId: moveBlocks
      summary: Make a move
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: Repeating the move that was accepted at `seq` answers with the current state and changes nothing.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksMoveRequest'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/undo:
    post:
      operationId: undoBlocks
      summary: Take a move back
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: It works after the game is over too, unless that is a player's ranked game. The same move then meets the same chance.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksUndoRequest'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksState'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/hint:
    get:
      operationId: hintBlocks
      summary: Rank the moves of a game's position
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: with_fields
        in: query
        required: false
        schema:
          type: boolean
          description: Whether each move has the `field` that it leaves.
        description: Whether each move has the `field` that it leaves.
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: depth
        in: query
        required: false
        schema:
          type: integer
          maximum: 64
          minimum: 1
        description: Look this many of the player's moves ahead, with no pruning that changes a value.
      - name: nodes
        in: query
        required: false
        schema:
          type: integer
          format: int64
          maximum: 1000000000000
          minimum: 1
        description: Score about this many positions, spent as the bot sees fit.
      - name: time_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 1
        description: Give the best answer in this many milliseconds, counted from the request's arrival.
      description: A hint makes the game unranked.
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksAnswer'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/history:
    get:
      operationId: getHistoryBlocks
      summary: Positions from a game's start to its present, evenly spread
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: count
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 2
        description: The most positions to give (default 20).
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksHistory'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/replay:
    get:
      operationId: getReplayBlocks
      summary: Every standing move, with its chance outcome
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksReplay'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/challenges:
    post:
      operationId: createChallengeBlocks
      summary: Set a challenge, in which everyone meets the same chance
      description: It takes the rules and the start as a new game does, and its seed is never shown. Create a game with its id as `challenge` to join it.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksNewChallenge'
      responses:
        '201':
          description: The new challenge.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksChallenge'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/challenges/{challenge}:
    get:
      operationId: getChallengeBlocks
      summary: A challenge and its standings
      parameters:
      - name: challenge
        in: path
        required: true
        schema:
          type: string
          description: The challenge's id, `daily` for today's, or an earlier day's date.
      - name: players
        in: query
        required: false
        schema:
          type: string
          enum:
          - people
          - bots
        description: Only the standings of people, or of bots.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 250
          minimum: 1
        description: The most entrants to list (default 250).
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksChallenge'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/challenges/{challenge}/stream:
    get:
      operationId: streamChallengeBlocks
      summary: Watch a challenge over a WebSocket
      parameters:
      - name: challenge
        in: path
        required: true
        schema:
          type: string
          description: The challenge's id, `daily` for today's, or an earlier day's date.
      description: A `snapshot` comes first, and replaces all before it. An `update` has the standings and the games that have changed. `over` is the last snapshot. Games are shown once every seat is taken, and only as far as the slowest person has come.
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksRaceFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/stream:
    get:
      operationId: streamGameBlocks
      summary: Watch or play one game over a WebSocket
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: max_fps
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: The most frames a second. A game that is faster comes as snapshots.
      - name: token
        in: query
        required: false
        schema:
          type: string
          description: 'For a game that a challenge hides: its token, which a browser cannot send as a header.'
        description: 'For a game that a challenge hides: its token, which a browser cannot send as a header.'
      description: 'A `snapshot` comes first and after any gap, then a `move` or an `undo` for each step, then `over`. To play, send `{"type": "move", "move": …, "token": …}` or `{"type": "undo", "token": …}`, with `seq` if you like. `{"type": "hint", "token": …}` takes the fields of the hint route, and is answered by a `hint` frame. Deletion closes the socket with 4404, and a shutdown with 1001.'
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/solver:
    get:
      operationId: solverSocketBlocks
      summary: Ask for best moves over a WebSocket, and see each depth
      description: 'Send the fields of a best-move request with an `id`, which is a string or a number. A `depth` frame comes for each depth that is finished, and then an `answer` or an `error`. `{"type": "cancel", "id": …}` ends a query, with a `cancelled` frame.'
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksSolverFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/watch:
    get:
      operationId: watchHouseBlocks
      summary: Watch the house bot over a WebSocket, game after game
      description: A `snapshot` opens each game. The bot runs only while someone watches.
      parameters:
      - name: bot
        in: query
        required: false
        schema:
          type: string
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
      - name: model
        in: query
        required: false
        schema:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
      - name: pace_ms
        in: query
        required: false
        schema:
          type: integer
          maximum: 3600000
          minimum: 0
        description: The time from one move to the next (default 100); 0 is flat out.
      - name: max_fps
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: The most frames a second. A game that is faster comes as snapshots.
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/models:
    post:
      operationId: uploadModelBlocks
      summary: Upload a model, to name as `model` wherever `bot` is taken
      security:
      - key: []
      - {}
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        '201':
          description: The model's hash. The same file always has the same one.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Uploaded'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/models/{hash}:
    get:
      operationId: getModelBlocks
      summary: A model that was uploaded, or made by a job
      parameters:
      - name: hash
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/placements:
    post:
      operationId: placementsBlocks
      summary: Every placement of a piece, with the keys that reach it
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksPlacementsQuery'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksPlacements'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/perfect-clear:
    post:
      operationId: perfectClearBlocks
      summary: Moves that empty the field, or the share of queues that can
      description: Here the default budget is 10,000,000 nodes, and `depth` is the most pieces to place.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksPerfectClearQuery'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksPerfectClears'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/assist:
    post:
      operationId: assistBlocks
      summary: The best placements that do not overlap, and the one that a touch means
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksAssistQuery'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksAssistance'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/assist:
    get:
      operationId: assistGameBlocks
      summary: The placements on offer in a game
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      description: They are made on the game's own `assist` terms. From then on the game counts as assisted.
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksGameAssistance'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/games/{id}/fumen:
    get:
      operationId: getFumenBlocks
      summary: A game as a fumen of pages
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: after
        in: query
        required: false
        schema:
          type: integer
          format: int64
          description: How many moves to leave out at the start (default 0).
          minimum: 0
        description: How many moves to leave out at the start (default 0).
      description: While a challenge is open, a person's game in it takes its token, and a bot's is hidden.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksFumen'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/rules:
    get:
      operationId: rulesBlocks
      summary: The presets' rules
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksPresets'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
    post:
      operationId: checkRulesBlocks
      summary: Check some rules, and give them in full
      description: Rules that are refused have the key at fault named.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksRulesQuery'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksCheckedRules'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/blocks/frames:
    post:
      operationId: framesBlocks
      summary: Every position of a replay, with each move's points
      description: The replay may have up to 2,000 moves. Nothing is stored.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BlocksReplay'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlocksReplayFrames'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      tags:
      - Blocks
  /v1/players:
    post:
      operationId: createPlayer
      summary: Make a player, with no password
      tags:
      - players
      description: A game that is created with the player's token belongs to them.
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlayerNaming'
      responses:
        '201':
          description: 'The new player, with their token. Keep it: it is not shown again.'
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlayerCreated'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/players/{player}:
    get:
      operationId: getPlayer
      summary: A player's name and bests
      parameters:
      - name: player
        in: path
        required: true
        schema:
          type: string
          description: The player's id, or `me`.
      tags:
      - players
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Player'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    patch:
      operationId: renamePlayer
      summary: Rename a player
      parameters:
      - name: player
        in: path
        required: true
        schema:
          type: string
          description: The player's id, or `me`.
      tags:
      - players
      description: The games that they have keep their names.
      security:
      - token: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlayerNaming'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Player'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/players/{player}/games:
    get:
      operationId: listPlayerGames
      summary: A player's games, newest first
      parameters:
      - name: player
        in: path
        required: true
        schema:
          type: string
          description: The player's id, or `me`.
      - name: status
        in: query
        required: false
        schema:
          type: string
          enum:
          - live
          - over
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
        description: The most games to give (default 20).
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          description: The `next` of the page before.
        description: The `next` of the page before.
      tags:
      - players
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlayerGames'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs:
    post:
      operationId: createJob
      summary: Queue a benchmark, training, breeding, a balance test or a review
      tags:
      - jobs
      description: It takes the fields of the command of that name, but no paths. In place of an API key, a review can carry its game's token.
      security:
      - key: []
      - token: []
      - {}
      parameters:
      - name: Idempotency-Key
        in: header
        description: A secret of your own. For a day, repeating the request with it gives the same game or job.
        schema:
          type: string
          minLength: 22
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/Twenty48BenchJob'
              - $ref: '#/components/schemas/BlocksBenchJob'
              - $ref: '#/components/schemas/TrainJob'
              - $ref: '#/components/schemas/EvolveJob'
              - $ref: '#/components/schemas/BalanceJob'
              - $ref: '#/components/schemas/ReviewJob'
              examples:
              - kind: evolve
                game: blocks
                rules: sz
                seconds: 10
      responses:
        '202':
          description: The queued job, with the token that cancels it.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Job'
                - type: object
                  required:
                  - token
                  properties:
                    token:
                      type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}:
    get:
      operationId: getJob
      summary: A job's status, progress and result
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      tags:
      - jobs
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    delete:
      operationId: cancelJob
      summary: Cancel a job, which keeps its best so far
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      tags:
      - jobs
      description: It answers when the job has made its result, or after 10 s if it is still doing so.
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/resume:
    post:
      operationId: resumeJob
      summary: Let a cancelled review go on from where it stopped
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      tags:
      - jobs
      description: A review that is under way or done is left as it is.
      security:
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/stream:
    get:
      operationId: streamJob
      summary: Follow a job over a WebSocket
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      tags:
      - jobs
      description: A `snapshot` comes first, then `progress` at each change, then `over`, and the socket closes.
      responses:
        '101':
          description: A WebSocket of JSON text frames.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobFrame'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/files/{name}:
    get:
      operationId: getJobFile
      summary: A file that the job's result lists
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          format: uuid
      - name: name
        in: path
        required: true
        schema:
          type: string
      tags:
      - jobs
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      tags:
      - probes
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The text format of Prometheus
          content:
            text/plain:
              schema:
                type: string
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /healthz:
    get:
      operationId: health
      summary: Whether the process is alive
      tags:
      - probes
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /readyz:
    get:
      operationId: readiness
      summary: Whether the database can be read and written, and how busy the workers are
      tags:
      - probes
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The `token` from the creation of the game, the job or the player. A player's controls all their games.
    key:
      type: apiKey
      in: header
      name: X-API-Key
      description: Jobs, uploads and metrics need it on a server that has keys or is public. It also lifts the rate limits.
  responses:
    Problem:
      description: A problem, with a stable `code` and a `detail` that names the cause and the place.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
  schemas:
    BalanceJob:
      type: object
      properties:
        kind:
          type: string
          enum:
          - balance
        game:
          type: string
          enum:
          - blocks
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
        baseline:
          oneOf:
          - $ref: '#/components/schemas/BlocksWrittenRules'
            description: The rules before the change. The default is the preset that `rules` changes.
          - type: 'null'
        max_pieces:
          oneOf:
          - type: integer
            maximum: 2000
            minimum: 10
          - type: 'null'
          description: 'Stop each game after this many pieces (default: the rules'' `max_pieces`, or 200).'
        seconds:
          oneOf:
          - type: integer
            maximum: 100000000
            minimum: 0
          - type: 'null'
          description: How long to search. By default, breeding takes 60 seconds and a balance test 20 rounds.
        rounds:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 0
          - type: 'null'
          description: Search for this many rounds instead. The result then repeats exactly.
        seed:
          description: Fixes the job's chance (default 1). A string of digits will do.
      required:
      - kind
      - game
      additionalProperties: false
    BlocksAmendment:
      type: object
      properties:
        player:
          type:
          - string
          - 'null'
          description: A name to show beside the game. Null removes it.
          maxLength: 64
        title:
          type:
          - string
          - 'null'
          description: A name for the game itself. Null removes it.
          maxLength: 64
        bot:
          type:
          - string
          - 'null'
          description: The bot that plays the game on the server. Null takes the game back.
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
          description: A model for the bot, or with no `bot` for the one that it is for. The game is then unranked.
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
          description: The time from one of the bot's moves to the next (default 100); 0 is flat out.
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - bot: auto
        pace_ms: 50
      additionalProperties: false
    BlocksAnswer:
      type: object
      properties:
        move:
          description: The best move; null if none is legal.
          oneOf:
          - $ref: '#/components/schemas/BlocksChoice'
          - type: 'null'
        moves:
          description: Every legal move, best first.
          type: array
          items:
            $ref: '#/components/schemas/BlocksChoice'
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
        field:
          type: array
          items:
            type: string
          description: The field that the moves are for, top row first.
      required:
      - move
      - moves
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
      - field
    BlocksAnswerFrame:
      type: object
      properties:
        type:
          enum:
          - depth
          - answer
        id:
          description: The query's own.
          type:
          - string
          - number
        move:
          description: The best move; null if none is legal.
          oneOf:
          - $ref: '#/components/schemas/BlocksChoice'
          - type: 'null'
        moves:
          description: Every legal move, best first.
          type: array
          items:
            $ref: '#/components/schemas/BlocksChoice'
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
        field:
          type: array
          items:
            type: string
          description: The field that the moves are for, top row first.
      required:
      - type
      - id
      - move
      - moves
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
      - field
    BlocksAssist:
      type: object
      description: How a game's offers are made. It is fixed at creation, so a touch places the outline that was shown.
      properties:
        bot:
          type:
          - string
          - 'null'
          description: The default is `auto`.
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
          description: A player for the `patterns` bot.
        nodes:
          oneOf:
          - type: integer
            maximum: 1000000
            minimum: 1
          - type: 'null'
          description: The budget of each search, in positions scored.
        count:
          oneOf:
          - type: integer
            maximum: 16
            minimum: 1
          - type: 'null'
          description: How many placements to offer (default 3).
      additionalProperties: false
    BlocksAssistQuery:
      type: object
      properties:
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        piece:
          type:
          - string
          - 'null'
          description: The piece to place. It is needed unless a fumen gives one.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
        count:
          oneOf:
          - type: integer
            maximum: 16
            minimum: 1
          - type: 'null'
          description: How many placements to offer (default 3).
        touch:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          description: '`[x, y]`, with x from the left and y from the bottom.'
          maxItems: 2
          minItems: 2
        bot:
          type:
          - string
          - 'null'
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - field:
        - '###..#####'
        - '##...#####'
        - '###.######'
        piece: T
        queue: IOS
      additionalProperties: false
    BlocksAssistance:
      allOf:
      - $ref: '#/components/schemas/SearchReport'
        description: Which bot searched, and how much.
      - type: object
        required:
        - offers
        - touched
        - field
        properties:
          offers:
            type: array
            items:
              $ref: '#/components/schemas/BlocksChoice'
            description: The best placement, then the best that shares no cell with it, and so on. None uses hold.
          touched:
            oneOf:
            - $ref: '#/components/schemas/BlocksChoice'
              description: The placement that the touch means; null with no touch, or no legal move.
            - type: 'null'
          field:
            type: array
            items:
              type: string
            description: The field that they are for, top row first.
      description: The placements on offer, and the one that a touch means.
    BlocksAttack:
      type: object
      description: The rows that each kind of clear sends. By default, none does.
      properties:
        rows:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          description: For one row, two rows and so on. The last entry serves for more.
          default: []
        spin:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          description: For a spin with no row, one row and so on, in place of `rows` as far as the list goes.
          default: []
        mini_spin:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          default: []
        back_to_back:
          type: integer
          maximum: 255
          minimum: 0
          description: Added to a clear of four rows, or by a spin, that follows another with no lesser clear between.
          default: 0
        combo:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          description: Added to the second clear in a row, the third and so on. The last entry serves for more.
          default: []
        combo_factor:
          type: number
          format: double
          description: A clear's own rows and its back-to-back grow by this share for each clear straight before it.
          default: 0.0
          maximum: 10
          minimum: 0
        perfect_clear:
          type: integer
          maximum: 255
          minimum: 0
          description: Added for emptying the field.
          default: 0
      additionalProperties: false
    BlocksBatch:
      type: object
      required:
      - queries
      properties:
        queries:
          type: array
          items:
            $ref: '#/components/schemas/BlocksQuery'
          maxItems: 1000
      additionalProperties: false
    BlocksBenchJob:
      type: object
      properties:
        kind:
          type: string
          enum:
          - bench
        game:
          type: string
          enum:
          - blocks
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        assist:
          oneOf:
          - $ref: '#/components/schemas/BlocksAssist'
            description: How the game's offers are made.
          - type: 'null'
        piece:
          type:
          - string
          - 'null'
          description: The first piece. With it, `queue` gives those that follow, and the randomizer the rest.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
        games:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: How many games to play (default 10). Game i has seed `seed` + i.
        max_moves:
          oneOf:
          - type: integer
            format: int64
            minimum: 1
          - type: 'null'
          description: Stop each game after this many moves, or pieces.
        replays:
          type:
          - boolean
          - 'null'
          description: Keep a file with one replay a line.
        positions:
          type:
          - boolean
          - 'null'
          description: Keep replays, with the position and the value of each move in every step.
        seed:
          description: Fixes the job's chance (default 1). A string of digits will do.
        bot:
          type:
          - string
          - 'null'
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
        max_pieces:
          oneOf:
          - type: integer
            format: int64
            minimum: 1
          - type: 'null'
          description: Stop each game after this many moves, or pieces.
      required:
      - kind
      - game
      additionalProperties: false
    BlocksChallenge:
      type: object
      required:
      - id
      - date
      - rules
      - created_at
      - closes_at
      - seats
      - entrants
      - joinable
      - open
      - standings
      properties:
        id:
          type: string
          format: uuid
        date:
          type:
          - string
          - 'null'
          description: The day, by UTC, if it is a daily challenge.
        rules:
          $ref: '#/components/schemas/BlocksRules'
        created_at:
          type: string
          format: date-time
        closes_at:
          type:
          - string
          - 'null'
          format: date-time
        seats:
          type:
          - integer
          - 'null'
          format: int64
        entrants:
          type: integer
          format: int64
          description: How many have joined.
        joinable:
          type: boolean
          description: Whether anyone may still join.
        open:
          type: boolean
          description: Whether the standings can still change.
        standings:
          type: array
          items:
            $ref: '#/components/schemas/Standing'
          description: Best first.
        own:
          $ref: '#/components/schemas/OwnStanding'
          description: 'With the token of a player who has joined: their attempt that counts.'
    BlocksCheckedRules:
      type: object
      required:
      - rules
      properties:
        rules:
          $ref: '#/components/schemas/BlocksRules'
          description: Merged over their preset.
    BlocksChoice:
      allOf:
      - $ref: '#/components/schemas/BlocksPlacement'
        description: Where the piece goes, and how.
      - type: object
        required:
        - use_hold
        - value
        properties:
          use_hold:
            type: boolean
            description: Whether hold is pressed before the `inputs`.
          value:
            type: number
            format: double
            description: Higher is better, in the bot's unit.
          field:
            type: array
            items:
              type: string
            description: 'If it was asked for: the rows that the move leaves, top first, before any garbage rises.'
      description: A legal move and what a bot thinks of it.
    BlocksCreated:
      type: object
      properties:
        id:
          type: string
          format: uuid
        seq:
          type: integer
          format: int64
          description: How many moves, undos and changes of settings the game has had.
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The moves that have not been undone.
          minimum: 0
        over:
          type: boolean
        player:
          type:
          - string
          - 'null'
        title:
          type: string
          description: What the game has been named, if anything.
        bot:
          type:
          - string
          - 'null'
          description: The bot that has the game; never `auto`.
        stopped_bot:
          type: string
          description: The bot that had the game, if nobody has moved since it was stopped.
        model:
          type: string
          description: The bot's uploaded model, if it has one.
          pattern: ^[0-9a-fA-F]{64}$
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
            description: The bot's budget, which is empty if it is the default.
          - type: 'null'
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
        ranked:
          type: boolean
          description: Whether the game counts for the leaderboard, or in a challenge for its standings.
        challenge:
          type: string
          format: uuid
          description: The challenge that the game is an attempt at, if it is one.
        assisted:
          type: boolean
          description: 'In a game that has assist: whether its player has used it, which has leaderboards of its own.'
        created_at:
          type: string
          format: date-time
        token:
          type: string
      required:
      - id
      - seq
      - score
      - move_count
      - over
      - player
      - bot
      - budget
      - pace_ms
      - ranked
      - created_at
      - token
    BlocksCreation:
      type: object
      properties:
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        assist:
          oneOf:
          - $ref: '#/components/schemas/BlocksAssist'
            description: How the game's offers are made.
          - type: 'null'
        piece:
          type:
          - string
          - 'null'
          description: The first piece. With it, `queue` gives those that follow, and the randomizer the rest.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
        seed:
          oneOf:
          - type:
            - integer
            - string
            description: Fixes the game's chance. `7` and `"7"` are one seed.
            minimum: 0
            minLength: 1
          - type: 'null'
          description: A game with a seed of your own is unranked. One that the server chooses is never revealed.
        player:
          type:
          - string
          - 'null'
          description: A name to show beside the game. With a player's token, the default is their name.
          maxLength: 64
        challenge:
          type:
          - string
          - 'null'
          description: 'A challenge to join: its id, or `daily`. It decides the rules, the start and the seed.'
        bot:
          type:
          - string
          - 'null'
          description: The bot that plays the game on the server. Null takes the game back.
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
          description: A model for the bot, or with no `bot` for the one that it is for. The game is then unranked.
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
          description: The time from one of the bot's moves to the next (default 100); 0 is flat out.
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - rules: modern
        player: me
      additionalProperties: false
    BlocksCustomPiece:
      type: object
      description: A piece of the designer's own.
      required:
      - name
      - shape
      properties:
        name:
          type: string
          description: Up to 16 letters, digits, hyphens and underscores.
        shape:
          type: array
          items:
            type: string
          description: 'As it spawns: rows of `#` and `.`, top first.'
      additionalProperties: false
    BlocksField:
      description: |-
        A list of strings, top row first, with empty rows above left out: `.` is empty, and any letter
        or `#` is filled. One string will do, with rows parted by `/` or line ends; so will lists of 0 and 1,
        and a fumen.
    BlocksFrame:
      oneOf:
      - type: object
        required:
        - type
        - game
        properties:
          type:
            enum:
            - snapshot
            - move
            - undo
            - over
          game:
            $ref: '#/components/schemas/BlocksState'
      - $ref: '#/components/schemas/BlocksHintFrame'
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
      - type: object
        required:
        - type
        - problem
        properties:
          type:
            enum:
            - error
          problem:
            $ref: '#/components/schemas/Problem'
    BlocksFumen:
      type: object
      required:
      - fumen
      - moves
      properties:
        fumen:
          type: string
          description: A page for each of up to 1,000 moves, and one for the field that they left.
        moves:
          type: integer
          description: How many moves it has. If that is 1,000, ask for the rest with `after`.
          minimum: 0
    BlocksGameAssistance:
      allOf:
      - $ref: '#/components/schemas/BlocksAssistance'
      - type: object
        required:
        - seq
        properties:
          seq:
            type: integer
            format: int64
            description: That of the state that the offers are for. Send it with the touch.
            minimum: 0
    BlocksGarbage:
      type: object
      description: How incoming rows rise, and any stream of them that a lone player meets.
      properties:
        cap:
          type: integer
          maximum: 20
          minimum: 1
          description: The most rows that rise after one placement.
          default: 8
        chance:
          type: number
          format: double
          description: The chance that an attack arrives after a placement.
          default: 0.0
          maximum: 1
          minimum: 0
        rows:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 1
          description: The sizes that such an attack may have, each as likely as the others.
          default:
          - 1
          - 2
          - 4
      additionalProperties: false
    BlocksHintFrame:
      type: object
      properties:
        type:
          enum:
          - hint
        seq:
          type: integer
        move:
          description: The best move; null if none is legal.
          oneOf:
          - $ref: '#/components/schemas/BlocksChoice'
          - type: 'null'
        moves:
          description: Every legal move, best first.
          type: array
          items:
            $ref: '#/components/schemas/BlocksChoice'
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
        field:
          type: array
          items:
            type: string
          description: The field that the moves are for, top row first.
      required:
      - type
      - seq
      - move
      - moves
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
      - field
    BlocksHistory:
      type: object
      required:
      - positions
      properties:
        positions:
          type: array
          items:
            $ref: '#/components/schemas/BlocksPastPosition'
    BlocksKey:
      type: string
      description: '`down` is one cell. `drop` takes the piece as far down as it goes and locks it, and is always last.'
      enum:
      - left
      - right
      - down
      - cw
      - ccw
      - half
      - drop
    BlocksKicks:
      type: object
      description: Which kicks the pieces have, if their `movement` is `srs`.
      properties:
        i:
          type: string
          description: The kicks of the I's quarter turns.
          enum:
          - srs
          - srs_plus
          default: srs
        half_turn:
          type: string
          description: The kicks of half turns.
          enum:
          - none
          - short
          - srs_plus
          default: srs_plus
        own:
          type: object
          description: 'Kicks in place of those: by a piece''s name or `*`, and then by a turn such as `NE`.'
      additionalProperties: false
    BlocksLastMove:
      allOf:
      - $ref: '#/components/schemas/BlocksPlacement'
        description: Where the piece went, and how.
      - type: object
        required:
        - use_hold
        - cleared_rows
        - gained
        - points
        - risen
        properties:
          use_hold:
            type: boolean
            description: Whether hold was pressed before the `inputs`.
          cleared_rows:
            type: array
            items:
              type: integer
              minimum: 0
            description: The y of each row that it cleared, before any fell.
          gained:
            type: integer
            format: int64
            description: The points that it earned.
            minimum: 0
          points:
            $ref: '#/components/schemas/BlocksPoints'
            description: Those points by source.
          risen:
            type: integer
            format: int32
            description: The rows of garbage that rose after it.
            minimum: 0
      description: The placement that led to a state.
    BlocksList:
      type: object
      required:
      - games
      - next
      properties:
        games:
          type: array
          items:
            $ref: '#/components/schemas/BlocksState'
        next:
          type:
          - string
          - 'null'
    BlocksMove:
      type: object
      description: A placement of the piece in hand, or of the one that hold brings.
      required:
      - cells
      properties:
        cells:
          type: array
          items:
            type: array
            items:
              type: integer
              maximum: 255
              minimum: 0
            description: '`[x, y]`, with x from the left and y from the bottom.'
            maxItems: 2
            minItems: 2
          description: Where the piece locks.
        use_hold:
          type: boolean
          description: Whether hold is pressed first.
        spin:
          oneOf:
          - $ref: '#/components/schemas/BlocksSpin'
            description: The spin that it was made with. With none, it earns the best that reaches its cells.
          - type: 'null'
        touch:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          description: '`[x, y]`, with x from the left and y from the bottom.'
          maxItems: 2
          minItems: 2
      additionalProperties: false
    BlocksMoveRequest:
      type: object
      properties:
        move:
          $ref: '#/components/schemas/BlocksPlacementOrTouch'
        seq:
          type:
          - integer
          - 'null'
          format: int64
          description: The `seq` of the state that you acted on. With it, a retry is safe.
          minimum: 0
      required:
      - move
      additionalProperties: false
    BlocksNewChallenge:
      type: object
      properties:
        closes_at:
          type:
          - string
          - 'null'
          format: date-time
          description: When the standings become final. The default is never.
        seats:
          oneOf:
          - type: integer
            maximum: 250
            minimum: 1
          - type: 'null'
          description: How many may enter. Once they all have, spectators see their games. The default is no limit.
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        assist:
          oneOf:
          - $ref: '#/components/schemas/BlocksAssist'
            description: How the game's offers are made.
          - type: 'null'
        piece:
          type:
          - string
          - 'null'
          description: The first piece. With it, `queue` gives those that follow, and the randomizer the rest.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
      examples:
      - seats: 2
      additionalProperties: false
    BlocksOwnGame:
      type: object
      properties:
        game:
          type: string
          enum:
          - blocks
        token:
          type: string
        id:
          type: string
          format: uuid
        seq:
          type: integer
          format: int64
          description: How many moves, undos and changes of settings the game has had.
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The moves that have not been undone.
          minimum: 0
        over:
          type: boolean
        player:
          type:
          - string
          - 'null'
        title:
          type: string
          description: What the game has been named, if anything.
        bot:
          type:
          - string
          - 'null'
          description: The bot that has the game; never `auto`.
        stopped_bot:
          type: string
          description: The bot that had the game, if nobody has moved since it was stopped.
        model:
          type: string
          description: The bot's uploaded model, if it has one.
          pattern: ^[0-9a-fA-F]{64}$
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
            description: The bot's budget, which is empty if it is the default.
          - type: 'null'
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
        ranked:
          type: boolean
          description: Whether the game counts for the leaderboard, or in a challenge for its standings.
        challenge:
          type: string
          format: uuid
          description: The challenge that the game is an attempt at, if it is one.
        assisted:
          type: boolean
          description: 'In a game that has assist: whether its player has used it, which has leaderboards of its own.'
        created_at:
          type: string
          format: date-time
      required:
      - game
      - token
      - id
      - seq
      - score
      - move_count
      - over
      - player
      - bot
      - budget
      - pace_ms
      - ranked
      - created_at
    BlocksPastPosition:
      type: object
      properties:
        move_count:
          type: integer
          format: int64
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        over:
          type: boolean
        position:
          $ref: '#/components/schemas/BlocksPosition'
      required:
      - move_count
      - score
      - over
      - position
    BlocksPerfectClearQuery:
      type: object
      properties:
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        piece:
          type:
          - string
          - 'null'
          description: The piece to place. It is needed unless a fumen gives one.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
        pattern:
          type:
          - string
          - 'null'
          description: Queues in place of `piece` and `queue`, such as `*p4` or `T,[SZO]p2`.
        count:
          oneOf:
          - type: integer
            maximum: 100
            minimum: 1
          - type: 'null'
          description: The most solutions to list (default 5).
        rows:
          oneOf:
          - type: integer
            maximum: 60
            minimum: 1
          - type: 'null'
          description: The most rows to clear. The default is as many as the pieces can fill.
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - field:
        - '###..#####'
        - '##...#####'
        - '###.######'
        piece: T
        queue: IOS
      additionalProperties: false
    BlocksPerfectClears:
      type: object
      description: What was found of a position's perfect clears.
      required:
      - solutions
      - complete
      - field
      - nodes
      - elapsed_ms
      properties:
        solutions:
          type: array
          items:
            $ref: '#/components/schemas/BlocksSolution'
          description: Those of the fewest rows first. No two put the same pieces in the same places. A pattern gives none.
        complete:
          type: boolean
          description: False if there may be others, nearly always because the budget or a limit of the server's ended the search.
        queues:
          type: integer
          description: 'For a pattern: how many queues it has.'
          minimum: 0
        solvable:
          type: integer
          description: How many of them were found to have a solution.
          minimum: 0
        share:
          type: number
          format: double
          description: That as a share of them all, if the search is `complete`.
        unsolvable:
          type: array
          items:
            type: array
            items:
              type: string
          description: The first 100 that have none.
        field:
          type: array
          items:
            type: string
          description: The field that the answer is for, top row first.
        nodes:
          type: integer
          format: int64
          description: Placements tried.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
    BlocksPiece:
      oneOf:
      - type: string
        description: By its letter.
      - $ref: '#/components/schemas/BlocksCustomPiece'
        description: By its name and shape.
      description: One of I, O, T, S, Z, J and L, or any polyomino of up to 8 cells a side.
    BlocksPlacement:
      type: object
      description: A set of cells that a piece can lock on.
      required:
      - piece
      - cells
      - lines
      - attack
      - spin
      - inputs
      properties:
        piece:
          type: string
          description: The piece's name.
        cells:
          type: array
          items:
            type: array
            items:
              type: integer
              maximum: 255
              minimum: 0
            description: '`[x, y]`, with x from the left and y from the bottom.'
            maxItems: 2
            minItems: 2
          description: Where it locks.
        lines:
          type: integer
          format: int32
          description: The rows that it clears.
          minimum: 0
        attack:
          type: integer
          format: int32
          description: The rows that it sends, before any of them cancel incoming ones.
          minimum: 0
        spin:
          $ref: '#/components/schemas/BlocksSpin'
          description: 'The spin that it earns: the best that reaches it, unless its move named another.'
        inputs:
          type: array
          items:
            $ref: '#/components/schemas/BlocksKey'
          description: The fewest keys that take the piece there from its spawn, with that spin.
    BlocksPlacementOrTouch:
      type: object
      description: |-
        Either `cells`, with `use_hold` if need be, or a `touch` for assist to turn into a placement.
        A placement from an answer will do as it is: its other fields are passed over.
      properties:
        cells:
          oneOf:
          - type: array
            items:
              type: array
              items:
                type: integer
                maximum: 255
                minimum: 0
              description: '`[x, y]`, with x from the left and y from the bottom.'
              maxItems: 2
              minItems: 2
          - type: 'null'
        use_hold:
          type:
          - boolean
          - 'null'
        spin:
          oneOf:
          - $ref: '#/components/schemas/BlocksSpin'
            description: How the piece came to `cells`, which is checked. With none, it earns the best spin that could.
          - type: 'null'
        touch:
          type: array
          items:
            type: integer
            maximum: 255
            minimum: 0
          description: '`[x, y]`, with x from the left and y from the bottom.'
          maxItems: 2
          minItems: 2
        piece:
          type: string
        lines:
          type: integer
          format: int32
          minimum: 0
        attack:
          type: integer
          format: int32
          minimum: 0
        field:
          type: array
          items:
            type: string
        inputs:
          type: array
          items:
            type: string
        value:
          type: number
          format: double
      additionalProperties: false
    BlocksPlacements:
      type: object
      description: Everywhere that a piece can lock.
      required:
      - placements
      - over
      - field
      - fumen
      properties:
        placements:
          type: array
          items:
            $ref: '#/components/schemas/BlocksPlacement'
          description: Each set of cells once. There are none if the spawn is blocked.
        over:
          type: boolean
          description: Whether the piece has nowhere to go, which ends a game.
        field:
          type: array
          items:
            type: string
          description: The field that they are for, top row first.
        fumen:
          type:
          - string
          - 'null'
          description: The field as a fumen, if it can be one.
    BlocksPlacementsQuery:
      type: object
      properties:
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
        field:
          $ref: '#/components/schemas/BlocksField'
        piece:
          type:
          - string
          - 'null'
          description: It is needed unless a fumen gives one.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
      examples:
      - field:
        - '###..#####'
        - '##...#####'
        - '###.######'
        piece: T
      additionalProperties: false
    BlocksPlannedMove:
      allOf:
      - $ref: '#/components/schemas/BlocksPlacement'
        description: Where the piece goes, and how.
      - type: object
        required:
        - use_hold
        - field
        properties:
          use_hold:
            type: boolean
            description: Whether hold is pressed before the `inputs`.
          field:
            type: array
            items:
              type: string
            description: The rows that it leaves, top first.
      description: One move of a solution.
    BlocksPoints:
      type: object
      description: A placement's points by source. They add up to `gained`.
      required:
      - rows
      - spin
      - back_to_back
      - combo
      - perfect_clear
      - per_piece
      properties:
        rows:
          type: integer
          format: int64
          description: For a clear with no spin.
          minimum: 0
        spin:
          type: integer
          format: int64
          description: For a T-spin, in place of `rows`.
          minimum: 0
        back_to_back:
          type: integer
          format: int64
          description: For following one difficult clear with another.
          minimum: 0
        combo:
          type: integer
          format: int64
          description: For the clears straight before it.
          minimum: 0
        perfect_clear:
          type: integer
          format: int64
          description: For emptying the field.
          minimum: 0
        per_piece:
          type: integer
          format: int64
          description: For any placement.
          minimum: 0
    BlocksPosition:
      type: object
      description: A position, in the fields that `best-move` takes.
      required:
      - field
      - piece
      - queue
      - hold
      - can_hold
      - level
      - combo
      - back_to_back
      - incoming
      properties:
        field:
          type: array
          items:
            type: string
          description: Rows, top first, with empty rows above left out. A filled cell has its piece's first letter.
        piece:
          type: string
          description: The piece to place.
        queue:
          type: array
          items:
            type: string
          description: The pieces to come, next first.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type: boolean
          description: Whether a move may use hold.
        level:
          type: integer
          format: int64
          description: What points are multiplied by.
          minimum: 0
        combo:
          type: integer
          format: int32
          description: How many placements in a row have cleared.
          minimum: 0
        back_to_back:
          type: boolean
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          type: integer
          format: int32
          description: The rows that wait to rise.
          minimum: 0
    BlocksPresets:
      type: object
      required:
      - presets
      properties:
        presets:
          type: object
          description: Each preset's rules, by its name.
          additionalProperties:
            $ref: '#/components/schemas/BlocksRules'
          propertyNames:
            type: string
    BlocksQuery:
      type: object
      properties:
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
          description: The default is `modern`.
        piece:
          type:
          - string
          - 'null'
          description: The piece to place. It is needed unless a fumen gives one.
        page:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: Which page of a fumen to read (default 1).
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
        with_fields:
          type: boolean
          description: Whether each move has the `field` that it leaves.
        bot:
          type:
          - string
          - 'null'
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - field:
        - '###..#####'
        - '##...#####'
        - '###.######'
        piece: T
        queue: IOS
      additionalProperties: false
    BlocksQueue:
      description: 'A list of pieces'' names, next first. One string will do: `TIO`, or longer names parted by commas.'
    BlocksRaceFrame:
      oneOf:
      - type: object
        required:
        - type
        - challenge
        - games
        properties:
          type:
            enum:
            - snapshot
            - over
          challenge:
            $ref: '#/components/schemas/BlocksChallenge'
          games:
            type: array
            items:
              $ref: '#/components/schemas/BlocksRaceGame'
      - type: object
        required:
        - type
        - standings
        - games
        properties:
          type:
            enum:
            - update
          standings:
            type: array
            items:
              $ref: '#/components/schemas/Standing'
          games:
            type: array
            items:
              $ref: '#/components/schemas/BlocksRaceGame'
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
      - type: object
        required:
        - type
        - problem
        properties:
          type:
            enum:
            - error
          problem:
            $ref: '#/components/schemas/Problem'
    BlocksRaceGame:
      type: object
      properties:
        id:
          type: string
          format: uuid
        move_count:
          type: integer
          format: int64
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        over:
          type: boolean
        position:
          $ref: '#/components/schemas/BlocksPosition'
      required:
      - id
      - move_count
      - score
      - over
      - position
    BlocksReplay:
      type: object
      properties:
        version:
          type: integer
          enum:
          - 1
        game:
          type: string
          enum:
          - blocks
        rules:
          $ref: '#/components/schemas/BlocksRules'
        start:
          $ref: '#/components/schemas/BlocksStart'
        steps:
          type: array
          items:
            $ref: '#/components/schemas/BlocksStep'
        result:
          $ref: '#/components/schemas/ReplayResult'
      required:
      - version
      - game
      - rules
      - start
      - steps
    BlocksReplayFrame:
      type: object
      required:
      - position
      - score
      - lines
      - attack
      - last
      - last_attack
      properties:
        position:
          $ref: '#/components/schemas/BlocksPosition'
        score:
          type: integer
          format: int64
          description: The points so far.
          minimum: 0
        lines:
          type: integer
          format: int64
          description: The rows cleared so far.
          minimum: 0
        attack:
          type: integer
          format: int64
          description: The rows of attack so far.
          minimum: 0
        last:
          oneOf:
          - $ref: '#/components/schemas/BlocksLastMove'
            description: The move that led here. Null in the first frame.
          - type: 'null'
        last_attack:
          oneOf:
          - $ref: '#/components/schemas/BlocksPoints'
            description: The rows of attack of that move, by their source.
          - type: 'null'
    BlocksReplayFrames:
      type: object
      required:
      - rules
      - frames
      properties:
        rules:
          $ref: '#/components/schemas/BlocksRules'
        frames:
          type: array
          items:
            $ref: '#/components/schemas/BlocksReplayFrame'
          description: The first position, and then the one after each move.
    BlocksResults:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/BlocksAnswer'
            - $ref: '#/components/schemas/Problem'
    BlocksRules:
      type: object
      description: A whole rule set.
      required:
      - width
      - height
      - pieces
      - randomizer
      - movement
      - top_out
      - previews
      - hold
      - scoring
      properties:
        width:
          type: integer
          maximum: 16
          minimum: 4
          description: Of the field, in cells.
        height:
          type: integer
          maximum: 40
          minimum: 4
          description: Of the field, in cells.
        pieces:
          type: array
          items:
            $ref: '#/components/schemas/BlocksPiece'
          description: From 1 to 64.
        randomizer:
          type: string
          description: How the next piece is drawn.
          enum:
          - bag
          - uniform
          - reroll
        movement:
          type: string
          description: How a piece gets to its place.
          enum:
          - srs
          - no_kicks
          - drop
        top_out:
          type: string
          description: What ends a game.
          enum:
          - lock_out
          - block_out
          - overflow
        previews:
          type: integer
          maximum: 32
          minimum: 0
          description: How many coming pieces are shown.
        hold:
          type: boolean
          description: Whether a piece can be put by.
        max_pieces:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: The game ends after this many pieces.
        scoring:
          $ref: '#/components/schemas/BlocksScoring'
          description: What each kind of clear earns.
        goal_rows:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: The game ends once this many rows have been cleared.
        start_level:
          type: integer
          maximum: 1000000000
          minimum: 1
          description: The level that a game starts at.
        half_turn:
          type: boolean
          description: Whether a piece can turn by half at once.
        kicks:
          $ref: '#/components/schemas/BlocksKicks'
          description: Which kicks the pieces have.
        all_spin:
          $ref: '#/components/schemas/BlocksSpin'
          description: The spin of a piece other than T that is turned into a place from which it cannot move.
        attack:
          $ref: '#/components/schemas/BlocksAttack'
          description: The rows that each kind of clear sends.
        garbage:
          $ref: '#/components/schemas/BlocksGarbage'
          description: How incoming rows arrive and rise.
      additionalProperties: false
    BlocksRulesQuery:
      type: object
      properties:
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
      additionalProperties: false
    BlocksScoring:
      type: object
      description: What each kind of clear earns.
      required:
      - rows
      - spin
      - mini_spin
      - perfect_clear
      - back_to_back
      - combo
      - per_piece
      - rows_per_level
      properties:
        rows:
          type: array
          items:
            type: integer
            maximum: 1000000000
            minimum: 0
          description: For one row, two rows and so on. Beyond the list, each row earns the last entry's rate.
        spin:
          type: array
          items:
            type: integer
            maximum: 1000000000
            minimum: 0
          description: For a T-spin with no row, one row and so on, in place of `rows` as far as the list goes.
        mini_spin:
          type: array
          items:
            type: integer
            maximum: 1000000000
            minimum: 0
        perfect_clear:
          type: array
          items:
            type: integer
            maximum: 1000000000
            minimum: 0
          description: Added for emptying the field with one row, two rows and so on. The last entry serves for more.
        back_to_back:
          type: number
          format: double
          description: Multiplies a clear of four rows, or by a T-spin, that follows another with no lesser clear between.
          maximum: 100
          minimum: 0
        combo:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: Added to a clear, for each placement straight before it that also cleared.
        per_piece:
          type: integer
          maximum: 1000000000
          minimum: 0
        rows_per_level:
          type: integer
          maximum: 1000000000
          minimum: 0
          description: The level multiplies everything, and rises after this many rows; with 0 it never does.
      additionalProperties: false
    BlocksSolution:
      type: object
      description: Moves that leave the field empty.
      required:
      - moves
      - fumen
      properties:
        moves:
          type: array
          items:
            $ref: '#/components/schemas/BlocksPlannedMove'
          description: In order. A game takes each as it is.
        fumen:
          type:
          - string
          - 'null'
          description: A page for each move; null unless the field is 10 wide.
    BlocksSolverFrame:
      oneOf:
      - $ref: '#/components/schemas/BlocksAnswerFrame'
      - type: object
        required:
        - type
        - id
        properties:
          type:
            enum:
            - cancelled
          id:
            description: The query's own.
            type:
            - string
            - number
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
      - type: object
        properties:
          type:
            enum:
            - error
          problem:
            $ref: '#/components/schemas/Problem'
          id:
            description: The query's own.
            type:
            - string
            - number
        required:
        - type
        - problem
    BlocksSpin:
      type: string
      description: Whether a piece was turned into its place.
      enum:
      - none
      - mini
      - full
    BlocksStart:
      type: object
      description: A first position.
      required:
      - piece
      properties:
        piece:
          type: string
          description: The piece to place.
        bag:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces that are left in the bag; none means a new bag.
        assist:
          oneOf:
          - $ref: '#/components/schemas/BlocksAssist'
            description: How the game's offers are made.
          - type: 'null'
        field:
          $ref: '#/components/schemas/BlocksField'
          description: The stack; the default is empty.
        queue:
          $ref: '#/components/schemas/BlocksQueue'
          description: The pieces to come.
        hold:
          type:
          - string
          - 'null'
          description: The piece in hold.
        can_hold:
          type:
          - boolean
          - 'null'
          description: False if hold has been used on this piece.
        level:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The default is the rules' `start_level`, which is 1 in every preset.
        combo:
          oneOf:
          - type: integer
            format: int64
            maximum: 4294967295
            minimum: 0
          - type: 'null'
          description: How many placements in a row have cleared.
        back_to_back:
          type:
          - boolean
          - 'null'
          description: Whether the last clear was of four rows or by a T-spin.
        incoming:
          oneOf:
          - type: integer
            maximum: 255
            minimum: 0
          - type: 'null'
          description: The rows of an attack that waits to rise.
      additionalProperties: false
    BlocksState:
      type: object
      properties:
        id:
          type: string
          format: uuid
        seq:
          type: integer
          format: int64
          description: How many moves, undos and changes of settings the game has had.
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The moves that have not been undone.
          minimum: 0
        over:
          type: boolean
        player:
          type:
          - string
          - 'null'
        title:
          type: string
          description: What the game has been named, if anything.
        bot:
          type:
          - string
          - 'null'
          description: The bot that has the game; never `auto`.
        stopped_bot:
          type: string
          description: The bot that had the game, if nobody has moved since it was stopped.
        model:
          type: string
          description: The bot's uploaded model, if it has one.
          pattern: ^[0-9a-fA-F]{64}$
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
            description: The bot's budget, which is empty if it is the default.
          - type: 'null'
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
        ranked:
          type: boolean
          description: Whether the game counts for the leaderboard, or in a challenge for its standings.
        challenge:
          type: string
          format: uuid
          description: The challenge that the game is an attempt at, if it is one.
        assisted:
          type: boolean
          description: 'In a game that has assist: whether its player has used it, which has leaderboards of its own.'
        created_at:
          type: string
          format: date-time
      required:
      - id
      - seq
      - score
      - move_count
      - over
      - player
      - bot
      - budget
      - pace_ms
      - ranked
      - created_at
    BlocksStep:
      type: object
      description: A move, and the outcome of chance after it.
      required:
      - move
      - drawn
      properties:
        move:
          $ref: '#/components/schemas/BlocksMove'
          description: The placement.
        drawn:
          type: array
          items:
            type: string
          description: The pieces that then joined the queue.
          maxItems: 2
        holes:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: The open column of each attack that then began to rise.
        received:
          type: integer
          format: int32
          description: The rows of an attack that arrived after all that.
          minimum: 0
    BlocksUndoRequest:
      type: object
      properties:
        seq:
          type:
          - integer
          - 'null'
          format: int64
          description: The `seq` of the state that you acted on. With it, a retry is safe.
          minimum: 0
      additionalProperties: false
    BlocksWrittenRules:
      description: |-
        A preset's name (default `modern`), or an object that merges over its `preset` key by key, with
        lists replaced whole: `{"preset": "research", "height": 10}`.
    BotInfo:
      type: object
      description: What a bot needs and what its values mean.
      required:
      - name
      - description
      - needs
      - unit
      - values
      properties:
        name:
          type: string
          description: What a request calls it.
        description:
          type: string
          description: How it plays.
        needs:
          type: string
          description: The rules or files that the bot depends on.
        unit:
          type: string
          description: The name of what its values measure.
        values:
          type: string
          description: How to read a value. Higher is always better.
    Bots:
      type: object
      required:
      - bots
      properties:
        bots:
          type: array
          items:
            $ref: '#/components/schemas/BotInfo'
    Budget:
      type: object
      description: At most one of these limits a search. With none, the bot thinks for a few milliseconds.
      properties:
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
    EvolveJob:
      type: object
      properties:
        kind:
          type: string
          enum:
          - evolve
        game:
          type: string
          enum:
          - blocks
        rules:
          $ref: '#/components/schemas/BlocksWrittenRules'
        recipe:
          oneOf:
          - type: string
            description: How players are bred.
            enum:
            - guided
            - original
          - type: 'null'
        max_pieces:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Breed for the score of this many pieces (default 500, unless the rules end a game by themselves).
        max_patterns:
          oneOf:
          - type: integer
            maximum: 256
            minimum: 2
          - type: 'null'
        seconds:
          oneOf:
          - type: integer
            maximum: 100000000
            minimum: 0
          - type: 'null'
          description: How long to search. By default, breeding takes 60 seconds and a balance test 20 rounds.
        rounds:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 0
          - type: 'null'
          description: Search for this many rounds instead. The result then repeats exactly.
        seed:
          description: Fixes the job's chance (default 1). A string of digits will do.
      required:
      - kind
      - game
      additionalProperties: false
    Health:
      type: object
      required:
      - status
      properties:
        status:
          type: string
          description: Always `ok`.
    Job:
      allOf:
      - type: object
        required:
        - kind
        - game
        properties:
          kind:
            type: string
            enum:
            - bench
            - train
            - evolve
            - balance
            - review
          game:
            type: string
            enum:
            - '2048'
            - blocks
      - type: object
        required:
        - id
        - status
        - request
        - progress
        - result
        - error
        - created_at
        properties:
          id:
            type: string
            format: uuid
          status:
            type: string
            enum:
            - queued
            - running
            - done
            - failed
            - cancelled
          request:
            type: object
            description: The fields that made it.
          progress:
            type:
            - object
            - 'null'
            description: '`done` of `total`, in some `unit`, and whatever its kind adds. Null until it has started.'
          result:
            type:
            - object
            - 'null'
            description: |-
              What the command of its kind reports, with `files` and any `model`. A cancelled job has one
              too, if it had got anywhere.
          error:
            type:
            - string
            - 'null'
            description: Why it failed, or why the server cancelled it.
          created_at:
            type: string
            format: date-time
    JobFrame:
      oneOf:
      - type: object
        required:
        - type
        - job
        properties:
          type:
            enum:
            - snapshot
            - progress
            - over
          job:
            $ref: '#/components/schemas/Job'
          result_omitted:
            type: boolean
            description: Present if the result is over 256 KiB. `job.result` is then null, and `getJob` gives it.
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
    Leaderboard:
      type: object
      required:
      - tables
      properties:
        tables:
          type: array
          items:
            $ref: '#/components/schemas/LeaderboardTable'
          description: One for each preset and kind of player that has a finished, ranked game.
    LeaderboardGame:
      type: object
      required:
      - id
      - player
      - score
      - move_count
      - created_at
      - finished_at
      properties:
        id:
          type: string
          format: uuid
        player:
          type:
          - string
          - 'null'
        score:
          type: integer
          format: int64
        move_count:
          type: integer
          format: int64
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
    LeaderboardTable:
      type: object
      required:
      - preset
      - players
      - bot
      - games
      properties:
        preset:
          type: string
        players:
          type: string
          description: '`people`, `assisted` or `bot`. The people''s table is on trust, since anyone can ask the solver.'
        bot:
          type:
          - string
          - 'null'
        games:
          type: array
          items:
            $ref: '#/components/schemas/LeaderboardGame'
          description: Best first.
    OwnStanding:
      allOf:
      - type: object
        required:
        - id
        - seat
        - player
        - bot
        - score
        - move_count
        - over
        properties:
          id:
            type: string
            format: uuid
            description: That of the entrant's game.
          seat:
            type: integer
            format: int64
            description: The order of joining, from 1. Of equal scores, the lower seat ranks first.
          player:
            type:
            - string
            - 'null'
          bot:
            type:
            - string
            - 'null'
          score:
            type: integer
            format: int64
          move_count:
            type: integer
            format: int64
          over:
            type: boolean
      - type: object
        required:
        - rank
        properties:
          rank:
            type: integer
            format: int64
            description: From 1, among the `players` that were asked for.
    Player:
      type: object
      required:
      - id
      - name
      - created_at
      - bests
      properties:
        id:
          type: string
          format: uuid
        name:
          type:
          - string
          - 'null'
        created_at:
          type: string
          format: date-time
        bests:
          type: array
          items:
            $ref: '#/components/schemas/PlayerBest'
          description: The player's highest ranked result in each table of the leaderboards.
    PlayerBest:
      type: object
      required:
      - game
      - preset
      - assisted
      - id
      - score
      - move_count
      - finished_at
      properties:
        game:
          type: string
        preset:
          type: string
        assisted:
          type: boolean
        id:
          type: string
          format: uuid
          description: That of the game.
        score:
          type: integer
          format: int64
        move_count:
          type: integer
          format: int64
        finished_at:
          type: string
          format: date-time
    PlayerCreated:
      type: object
      properties:
        id:
          type: string
          format: uuid
        name:
          type:
          - string
          - 'null'
        created_at:
          type: string
          format: date-time
        bests:
          type: array
          items:
            $ref: '#/components/schemas/PlayerBest'
          description: The player's highest ranked result in each table of the leaderboards.
        token:
          type: string
      required:
      - id
      - name
      - created_at
      - bests
      - token
    PlayerGames:
      type: object
      required:
      - games
      - next
      properties:
        games:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/Twenty48OwnGame'
            - $ref: '#/components/schemas/BlocksOwnGame'
        next:
          type:
          - string
          - 'null'
    PlayerNaming:
      type: object
      properties:
        name:
          type:
          - string
          - 'null'
          description: The name that the player's new games show. Null is none.
          maxLength: 64
      examples:
      - name: Ada
      additionalProperties: false
    Problem:
      type: object
      description: |-
        An error. A refused request changes nothing; after `store_unavailable` alone the outcome is
        unknown, so retry with `seq`.
      required:
      - type
      - title
      - status
      - code
      - detail
      properties:
        type:
          type: string
          description: Always `about:blank`; `code` tells problems apart.
        title:
          type: string
        status:
          type: integer
          format: int32
          minimum: 0
        code:
          type: string
          description: Stable, and meant for programs. New codes may appear.
        detail:
          type: string
          description: The cause and the place, in words.
        game:
          type:
          - object
          - 'null'
          description: 'With a 409 about a game: the game as it stands.'
        legal_moves:
          type:
          - array
          - 'null'
          items:
            type: string
          description: With `illegal_move` in 2048.
    Readiness:
      type: object
      required:
      - status
      - workers
      - running
      - waiting
      properties:
        status:
          type: string
          description: Always `ready`.
        workers:
          type: integer
          minimum: 0
        running:
          type: integer
          description: The searches that hold a worker.
          minimum: 0
        waiting:
          type: integer
          description: The searches that are waiting for one.
          minimum: 0
    ReplayResult:
      type: object
      description: How a replay ends.
      required:
      - score
      - move_count
      - over
      properties:
        score:
          type: integer
          format: int64
          description: At the end.
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The number of steps.
          minimum: 0
        over:
          type: boolean
          description: Whether no move is left.
      additionalProperties: false
    ReviewJob:
      type: object
      properties:
        kind:
          type: string
          enum:
          - review
        game:
          type: string
          enum:
          - '2048'
          - blocks
        game_id:
          type: string
          format: uuid
          description: A stored game. It is reviewed as it stands now.
        first_move:
          oneOf:
          - type: integer
            maximum: 1000000000
            minimum: 1
          - type: 'null'
          description: The number of the first move to review (default 1).
        bot:
          type:
          - string
          - 'null'
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      required:
      - kind
      - game
      - game_id
      additionalProperties: false
    SearchReport:
      type: object
      description: Which bot searched, and how much.
      required:
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
      properties:
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
    Standing:
      type: object
      required:
      - id
      - seat
      - player
      - bot
      - score
      - move_count
      - over
      properties:
        id:
          type: string
          format: uuid
          description: That of the entrant's game.
        seat:
          type: integer
          format: int64
          description: The order of joining, from 1. Of equal scores, the lower seat ranks first.
        player:
          type:
          - string
          - 'null'
        bot:
          type:
          - string
          - 'null'
        score:
          type: integer
          format: int64
        move_count:
          type: integer
          format: int64
        over:
          type: boolean
    TrainJob:
      type: object
      properties:
        kind:
          type: string
          enum:
          - train
        game:
          type: string
          enum:
          - '2048'
        seconds:
          type: integer
          maximum: 100000000
          minimum: 1
        size:
          type:
          - integer
          - 'null'
          description: The side of a square board (default 4). Give this, or `rows` and `cols`.
          maximum: 4
          minimum: 2
        rows:
          type:
          - integer
          - 'null'
          description: The board's height.
          maximum: 4
          minimum: 2
        cols:
          type:
          - integer
          - 'null'
          description: The board's width.
          maximum: 4
          minimum: 2
        four_probability:
          type:
          - number
          - 'null'
          format: double
          description: The chance that a spawn is a 4 (default 0.1).
        max_bytes:
          oneOf:
          - type: integer
            maximum: 33554432
            minimum: 1000000
          - type: 'null'
          description: The most that the model's file may take (default 8,000,000). Any that is allowed can be uploaded.
        seed:
          description: Fixes the job's chance (default 1). A string of digits will do.
      required:
      - kind
      - game
      - seconds
      additionalProperties: false
    Twenty48Amendment:
      type: object
      properties:
        player:
          type:
          - string
          - 'null'
          description: A name to show beside the game. Null removes it.
          maxLength: 64
        title:
          type:
          - string
          - 'null'
          description: A name for the game itself. Null removes it.
          maxLength: 64
        bot:
          type:
          - string
          - 'null'
          description: The bot that plays the game on the server. Null takes the game back.
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
          description: A model for the bot, or with no `bot` for the one that it is for. The game is then unranked.
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
          description: The time from one of the bot's moves to the next (default 100); 0 is flat out.
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - bot: auto
        pace_ms: 50
      additionalProperties: false
    Twenty48Answer:
      type: object
      properties:
        move:
          description: The best move; null if none is legal.
          oneOf:
          - $ref: '#/components/schemas/Twenty48Move'
          - type: 'null'
        moves:
          description: Every legal move, best first.
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Choice'
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: |-
            The tile that each `chance` is of making: a power of two. The bot plays for one that a request
            gives. With none, it is 2048, or twice the largest tile if that is more.
          minimum: 4
      required:
      - move
      - moves
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
    Twenty48AnswerFrame:
      type: object
      properties:
        type:
          enum:
          - depth
          - answer
        id:
          description: The query's own.
          type:
          - string
          - number
        move:
          description: The best move; null if none is legal.
          oneOf:
          - $ref: '#/components/schemas/Twenty48Move'
          - type: 'null'
        moves:
          description: Every legal move, best first.
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Choice'
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: |-
            The tile that each `chance` is of making: a power of two. The bot plays for one that a request
            gives. With none, it is 2048, or twice the largest tile if that is more.
          minimum: 4
      required:
      - type
      - id
      - move
      - moves
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
    Twenty48Batch:
      type: object
      required:
      - queries
      properties:
        queries:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Query'
          maxItems: 1000
      additionalProperties: false
    Twenty48BenchJob:
      type: object
      properties:
        kind:
          type: string
          enum:
          - bench
        game:
          type: string
          enum:
          - '2048'
        size:
          type:
          - integer
          - 'null'
          description: The side of a square board (default 4). Give this, or `rows` and `cols`.
          maximum: 16
          minimum: 2
        rows:
          type:
          - integer
          - 'null'
          description: The board's height.
          maximum: 16
          minimum: 2
        cols:
          type:
          - integer
          - 'null'
          description: The board's width.
          maximum: 16
          minimum: 2
        four_probability:
          type:
          - number
          - 'null'
          format: double
          description: The chance that a spawn is a 4 (default 0.1).
          maximum: 1
          minimum: 0
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: 'The tile that sets `won`: a power of two (default 2048).'
          minimum: 4
        board:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Board'
            description: A first position, in place of two spawns.
          - type: 'null'
        format:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Format'
            description: How `board` writes its tiles.
          - type: 'null'
        games:
          oneOf:
          - type: integer
            maximum: 100000
            minimum: 1
          - type: 'null'
          description: How many games to play (default 10). Game i has seed `seed` + i.
        max_moves:
          oneOf:
          - type: integer
            format: int64
            minimum: 1
          - type: 'null'
          description: Stop each game after this many moves, or pieces.
        replays:
          type:
          - boolean
          - 'null'
          description: Keep a file with one replay a line.
        positions:
          type:
          - boolean
          - 'null'
          description: Keep replays, with the position and the value of each move in every step.
        seed:
          description: Fixes the job's chance (default 1). A string of digits will do.
        bot:
          type:
          - string
          - 'null'
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
        max_pieces:
          oneOf:
          - type: integer
            format: int64
            minimum: 1
          - type: 'null'
          description: Stop each game after this many moves, or pieces.
      required:
      - kind
      - game
      additionalProperties: false
    Twenty48Board:
      description: |-
        A board: rows of tiles, top first; a flat list, if square; text such as `2,4/0,0`; or the
        original game's saved `gameState`.
    Twenty48Cell:
      type: object
      description: A place on the board, counted from 0 at the top left.
      required:
      - row
      - col
      properties:
        row:
          type: integer
          format: int32
          description: From the top.
          minimum: 0
        col:
          type: integer
          format: int32
          description: From the left.
          minimum: 0
    Twenty48Challenge:
      type: object
      required:
      - id
      - date
      - rules
      - created_at
      - closes_at
      - seats
      - entrants
      - joinable
      - open
      - standings
      properties:
        id:
          type: string
          format: uuid
        date:
          type:
          - string
          - 'null'
          description: The day, by UTC, if it is a daily challenge.
        rules:
          $ref: '#/components/schemas/Twenty48Rules'
        created_at:
          type: string
          format: date-time
        closes_at:
          type:
          - string
          - 'null'
          format: date-time
        seats:
          type:
          - integer
          - 'null'
          format: int64
        entrants:
          type: integer
          format: int64
          description: How many have joined.
        joinable:
          type: boolean
          description: Whether anyone may still join.
        open:
          type: boolean
          description: Whether the standings can still change.
        standings:
          type: array
          items:
            $ref: '#/components/schemas/Standing'
          description: Best first.
        own:
          $ref: '#/components/schemas/OwnStanding'
          description: 'With the token of a player who has joined: their attempt that counts.'
    Twenty48Choice:
      type: object
      required:
      - move
      - value
      - chance
      - gained
      - board
      properties:
        move:
          $ref: '#/components/schemas/Twenty48Move'
        value:
          type: number
          format: double
        chance:
          type:
          - number
          - 'null'
          format: double
          description: |-
            The probability that the default bot goes on from this move to make `target`. It is null
            where no honest figure can be given.
          maximum: 1
          minimum: 0
        gained:
          type: integer
          format: int64
          description: The points that the move earns.
          minimum: 0
        board:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int64
              minimum: 0
          description: The board after the slide and before the spawn.
    Twenty48Created:
      type: object
      properties:
        id:
          type: string
          format: uuid
        seq:
          type: integer
          format: int64
          description: How many moves, undos and changes of settings the game has had.
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The moves that have not been undone.
          minimum: 0
        over:
          type: boolean
        player:
          type:
          - string
          - 'null'
        title:
          type: string
          description: What the game has been named, if anything.
        bot:
          type:
          - string
          - 'null'
          description: The bot that has the game; never `auto`.
        stopped_bot:
          type: string
          description: The bot that had the game, if nobody has moved since it was stopped.
        model:
          type: string
          description: The bot's uploaded model, if it has one.
          pattern: ^[0-9a-fA-F]{64}$
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
            description: The bot's budget, which is empty if it is the default.
          - type: 'null'
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
        ranked:
          type: boolean
          description: Whether the game counts for the leaderboard, or in a challenge for its standings.
        challenge:
          type: string
          format: uuid
          description: The challenge that the game is an attempt at, if it is one.
        assisted:
          type: boolean
          description: 'In a game that has assist: whether its player has used it, which has leaderboards of its own.'
        created_at:
          type: string
          format: date-time
        board:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int64
              minimum: 0
          description: Rows of tile values, top first; 0 is empty.
        legal_moves:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Move'
        won:
          type: boolean
          description: Whether the target tile has been reached.
        rules:
          $ref: '#/components/schemas/Twenty48Rules'
        last:
          oneOf:
          - $ref: '#/components/schemas/Twenty48LastMove'
            description: Null at creation and after an undo.
          - type: 'null'
        token:
          type: string
      required:
      - id
      - seq
      - score
      - move_count
      - over
      - player
      - bot
      - budget
      - pace_ms
      - ranked
      - created_at
      - board
      - legal_moves
      - won
      - rules
      - last
      - token
    Twenty48Creation:
      type: object
      properties:
        size:
          type:
          - integer
          - 'null'
          description: The side of a square board (default 4). Give this, or `rows` and `cols`.
          maximum: 16
          minimum: 2
        rows:
          type:
          - integer
          - 'null'
          description: The board's height.
          maximum: 16
          minimum: 2
        cols:
          type:
          - integer
          - 'null'
          description: The board's width.
          maximum: 16
          minimum: 2
        four_probability:
          type:
          - number
          - 'null'
          format: double
          description: The chance that a spawn is a 4 (default 0.1).
          maximum: 1
          minimum: 0
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: 'The tile that sets `won`: a power of two (default 2048).'
          minimum: 4
        board:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Board'
            description: A first position, in place of two spawns.
          - type: 'null'
        format:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Format'
            description: How `board` writes its tiles.
          - type: 'null'
        seed:
          oneOf:
          - type:
            - integer
            - string
            description: Fixes the game's chance. `7` and `"7"` are one seed.
            minimum: 0
            minLength: 1
          - type: 'null'
          description: A game with a seed of your own is unranked. One that the server chooses is never revealed.
        player:
          type:
          - string
          - 'null'
          description: A name to show beside the game. With a player's token, the default is their name.
          maxLength: 64
        challenge:
          type:
          - string
          - 'null'
          description: 'A challenge to join: its id, or `daily`. It decides the rules, the start and the seed.'
        bot:
          type:
          - string
          - 'null'
          description: The bot that plays the game on the server. Null takes the game back.
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
          description: A model for the bot, or with no `bot` for the one that it is for. The game is then unranked.
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
          description: The time from one of the bot's moves to the next (default 100); 0 is flat out.
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      examples:
      - size: 4
        player: me
      additionalProperties: false
    Twenty48Format:
      type: string
      description: 'How a board writes its tiles. Hex is never guessed: read in the wrong order, it turns 180°.'
      enum:
      - values
      - exponents
      - hex
      - bitboard
    Twenty48Frame:
      oneOf:
      - type: object
        required:
        - type
        - game
        properties:
          type:
            enum:
            - snapshot
            - move
            - undo
            - over
          game:
            $ref: '#/components/schemas/Twenty48State'
      - $ref: '#/components/schemas/Twenty48HintFrame'
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
      - type: object
        required:
        - type
        - problem
        properties:
          type:
            enum:
            - error
          problem:
            $ref: '#/components/schemas/Problem'
    Twenty48HintFrame:
      type: object
      properties:
        type:
          enum:
          - hint
        seq:
          type: integer
        move:
          description: The best move; null if none is legal.
          oneOf:
          - $ref: '#/components/schemas/Twenty48Move'
          - type: 'null'
        moves:
          description: Every legal move, best first.
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Choice'
        bot:
          type: string
          description: The bot that answered; never `auto`.
        unit:
          type: string
          description: What the values measure. The list of bots explains each unit.
        depth:
          type: integer
          format: int32
          description: The deepest finished depth.
          minimum: 0
        complete:
          type: boolean
          description: False if a limit of the server's, nearly always that on time, ended the search before its budget did.
        nodes:
          type: integer
          format: int64
          description: Positions scored, over all depths.
          minimum: 0
        elapsed_ms:
          type: number
          format: double
          description: Since the question was asked.
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: |-
            The tile that each `chance` is of making: a power of two. The bot plays for one that a request
            gives. With none, it is 2048, or twice the largest tile if that is more.
          minimum: 4
      required:
      - type
      - seq
      - move
      - moves
      - bot
      - unit
      - depth
      - complete
      - nodes
      - elapsed_ms
    Twenty48History:
      type: object
      required:
      - positions
      properties:
        positions:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48PastPosition'
    Twenty48LastMove:
      type: object
      description: All that a front end needs to animate a move without knowing the rules.
      required:
      - move
      - gained
      - spawn
      - slides
      properties:
        move:
          $ref: '#/components/schemas/Twenty48Move'
        gained:
          type: integer
          format: int64
          minimum: 0
        spawn:
          $ref: '#/components/schemas/Twenty48Spawn'
        slides:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Slide'
    Twenty48List:
      type: object
      required:
      - games
      - next
      properties:
        games:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48State'
        next:
          type:
          - string
          - 'null'
    Twenty48Move:
      type: string
      description: A move. Requests may write it in any case, or as its first letter.
      enum:
      - up
      - right
      - down
      - left
    Twenty48MoveRequest:
      type: object
      properties:
        move:
          $ref: '#/components/schemas/Twenty48Move'
        seq:
          type:
          - integer
          - 'null'
          format: int64
          description: The `seq` of the state that you acted on. With it, a retry is safe.
          minimum: 0
      required:
      - move
      additionalProperties: false
    Twenty48NewChallenge:
      type: object
      properties:
        closes_at:
          type:
          - string
          - 'null'
          format: date-time
          description: When the standings become final. The default is never.
        seats:
          oneOf:
          - type: integer
            maximum: 250
            minimum: 1
          - type: 'null'
          description: How many may enter. Once they all have, spectators see their games. The default is no limit.
        size:
          type:
          - integer
          - 'null'
          description: The side of a square board (default 4). Give this, or `rows` and `cols`.
          maximum: 16
          minimum: 2
        rows:
          type:
          - integer
          - 'null'
          description: The board's height.
          maximum: 16
          minimum: 2
        cols:
          type:
          - integer
          - 'null'
          description: The board's width.
          maximum: 16
          minimum: 2
        four_probability:
          type:
          - number
          - 'null'
          format: double
          description: The chance that a spawn is a 4 (default 0.1).
          maximum: 1
          minimum: 0
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: 'The tile that sets `won`: a power of two (default 2048).'
          minimum: 4
        board:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Board'
            description: A first position, in place of two spawns.
          - type: 'null'
        format:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Format'
            description: How `board` writes its tiles.
          - type: 'null'
      examples:
      - seats: 2
      additionalProperties: false
    Twenty48OwnGame:
      type: object
      properties:
        game:
          type: string
          enum:
          - '2048'
        token:
          type: string
        id:
          type: string
          format: uuid
        seq:
          type: integer
          format: int64
          description: How many moves, undos and changes of settings the game has had.
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The moves that have not been undone.
          minimum: 0
        over:
          type: boolean
        player:
          type:
          - string
          - 'null'
        title:
          type: string
          description: What the game has been named, if anything.
        bot:
          type:
          - string
          - 'null'
          description: The bot that has the game; never `auto`.
        stopped_bot:
          type: string
          description: The bot that had the game, if nobody has moved since it was stopped.
        model:
          type: string
          description: The bot's uploaded model, if it has one.
          pattern: ^[0-9a-fA-F]{64}$
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
            description: The bot's budget, which is empty if it is the default.
          - type: 'null'
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
        ranked:
          type: boolean
          description: Whether the game counts for the leaderboard, or in a challenge for its standings.
        challenge:
          type: string
          format: uuid
          description: The challenge that the game is an attempt at, if it is one.
        assisted:
          type: boolean
          description: 'In a game that has assist: whether its player has used it, which has leaderboards of its own.'
        created_at:
          type: string
          format: date-time
        board:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int64
              minimum: 0
          description: Rows of tile values, top first; 0 is empty.
        legal_moves:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Move'
        won:
          type: boolean
          description: Whether the target tile has been reached.
        rules:
          $ref: '#/components/schemas/Twenty48Rules'
        last:
          oneOf:
          - $ref: '#/components/schemas/Twenty48LastMove'
            description: Null at creation and after an undo.
          - type: 'null'
      required:
      - game
      - token
      - id
      - seq
      - score
      - move_count
      - over
      - player
      - bot
      - budget
      - pace_ms
      - ranked
      - created_at
      - board
      - legal_moves
      - won
      - rules
      - last
    Twenty48PastPosition:
      type: object
      properties:
        move_count:
          type: integer
          format: int64
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        over:
          type: boolean
        position:
          $ref: '#/components/schemas/Twenty48Position'
      required:
      - move_count
      - score
      - over
      - position
    Twenty48Position:
      type: object
      required:
      - board
      properties:
        board:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int64
              minimum: 0
          description: Rows of tile values, top first; 0 is empty.
    Twenty48Query:
      type: object
      properties:
        board:
          $ref: '#/components/schemas/Twenty48Board'
          description: The tiles.
        format:
          oneOf:
          - $ref: '#/components/schemas/Twenty48Format'
            description: How `board` writes its tiles.
          - type: 'null'
        rows:
          type:
          - integer
          - 'null'
          description: With `cols`, the shape of a board that is one flat list of cells and is not square.
          maximum: 16
          minimum: 2
        cols:
          type:
          - integer
          - 'null'
          description: With `rows`.
          maximum: 16
          minimum: 2
        four_probability:
          type:
          - number
          - 'null'
          format: double
          description: The chance that a spawn is a 4 (default 0.1).
          maximum: 1
          minimum: 0
        target:
          type:
          - integer
          - 'null'
          format: int64
          description: |-
            The tile that each `chance` is of making: a power of two. The bot plays for one that a request
            gives. With none, it is 2048, or twice the largest tile if that is more.
          minimum: 4
        bot:
          type:
          - string
          - 'null'
          description: 'The default is `auto`: the strongest for the rules, or the bot that `model` is for.'
        model:
          oneOf:
          - type: string
            description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
            pattern: ^[0-9a-fA-F]{64}$
          - type: 'null'
        depth:
          oneOf:
          - type: integer
            maximum: 64
            minimum: 1
          - type: 'null'
          description: Look this many of the player's moves ahead, with no pruning that changes a value.
        nodes:
          oneOf:
          - type: integer
            format: int64
            maximum: 1000000000000
            minimum: 1
          - type: 'null'
          description: Score about this many positions, spent as the bot sees fit.
        time_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 1
          - type: 'null'
          description: Give the best answer in this many milliseconds, counted from the request's arrival.
      required:
      - board
      examples:
      - board:
        - - 2
          - 2
          - 0
          - 0
        - - 0
          - 4
          - 0
          - 0
        - - 0
          - 0
          - 0
          - 0
        - - 0
          - 0
          - 0
          - 8
      additionalProperties: false
    Twenty48RaceFrame:
      oneOf:
      - type: object
        required:
        - type
        - challenge
        - games
        properties:
          type:
            enum:
            - snapshot
            - over
          challenge:
            $ref: '#/components/schemas/Twenty48Challenge'
          games:
            type: array
            items:
              $ref: '#/components/schemas/Twenty48RaceGame'
      - type: object
        required:
        - type
        - standings
        - games
        properties:
          type:
            enum:
            - update
          standings:
            type: array
            items:
              $ref: '#/components/schemas/Standing'
          games:
            type: array
            items:
              $ref: '#/components/schemas/Twenty48RaceGame'
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
      - type: object
        required:
        - type
        - problem
        properties:
          type:
            enum:
            - error
          problem:
            $ref: '#/components/schemas/Problem'
    Twenty48RaceGame:
      type: object
      properties:
        id:
          type: string
          format: uuid
        move_count:
          type: integer
          format: int64
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        over:
          type: boolean
        position:
          $ref: '#/components/schemas/Twenty48Position'
      required:
      - id
      - move_count
      - score
      - over
      - position
    Twenty48Replay:
      type: object
      properties:
        version:
          type: integer
          enum:
          - 1
        game:
          type: string
          enum:
          - '2048'
        rules:
          $ref: '#/components/schemas/Twenty48Rules'
        start:
          $ref: '#/components/schemas/Twenty48Start'
        steps:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Step'
        result:
          $ref: '#/components/schemas/ReplayResult'
      required:
      - version
      - game
      - rules
      - start
      - steps
    Twenty48Results:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/Twenty48Answer'
            - $ref: '#/components/schemas/Problem'
    Twenty48Rules:
      type: object
      description: The size of the board, the odds of a spawn, and the tile that wins.
      required:
      - rows
      - cols
      - four_probability
      - target
      properties:
        rows:
          type: integer
          description: The board's height.
          maximum: 16
          minimum: 2
        cols:
          type: integer
          description: The board's width.
          maximum: 16
          minimum: 2
        four_probability:
          type: number
          format: double
          description: The chance that a spawn is a 4 rather than a 2.
          maximum: 1
          minimum: 0
        target:
          type: integer
          format: int64
          description: The tile that sets `won`. Play goes on after it.
          minimum: 0
      additionalProperties: false
    Twenty48Slide:
      type: object
      description: A tile that moved.
      required:
      - from
      - to
      - value
      - merged
      properties:
        from:
          $ref: '#/components/schemas/Twenty48Cell'
          description: Where it was.
        to:
          $ref: '#/components/schemas/Twenty48Cell'
          description: Where it came to rest.
        value:
          type: integer
          format: int64
          description: The tile's value before any merge.
          minimum: 0
        merged:
          type: boolean
          description: Whether it ended as half of a merged tile.
    Twenty48SolverFrame:
      oneOf:
      - $ref: '#/components/schemas/Twenty48AnswerFrame'
      - type: object
        required:
        - type
        - id
        properties:
          type:
            enum:
            - cancelled
          id:
            description: The query's own.
            type:
            - string
            - number
      - type: object
        required:
        - type
        properties:
          type:
            enum:
            - heartbeat
      - type: object
        properties:
          type:
            enum:
            - error
          problem:
            $ref: '#/components/schemas/Problem'
          id:
            description: The query's own.
            type:
            - string
            - number
        required:
        - type
        - problem
    Twenty48Spawn:
      type: object
      description: A new tile, at a place counted from 0 at the top left.
      required:
      - row
      - col
      - value
      properties:
        row:
          type: integer
          format: int32
          description: From the top.
          minimum: 0
        col:
          type: integer
          format: int32
          description: From the left.
          minimum: 0
        value:
          type: integer
          format: int32
          description: 2 or 4.
          minimum: 0
      additionalProperties: false
    Twenty48Start:
      type: object
      description: A first position.
      required:
      - board
      properties:
        board:
          $ref: '#/components/schemas/Twenty48Board'
          description: The tiles.
      additionalProperties: false
    Twenty48State:
      type: object
      properties:
        id:
          type: string
          format: uuid
        seq:
          type: integer
          format: int64
          description: How many moves, undos and changes of settings the game has had.
          minimum: 0
        score:
          type: integer
          format: int64
          minimum: 0
        move_count:
          type: integer
          format: int64
          description: The moves that have not been undone.
          minimum: 0
        over:
          type: boolean
        player:
          type:
          - string
          - 'null'
        title:
          type: string
          description: What the game has been named, if anything.
        bot:
          type:
          - string
          - 'null'
          description: The bot that has the game; never `auto`.
        stopped_bot:
          type: string
          description: The bot that had the game, if nobody has moved since it was stopped.
        model:
          type: string
          description: The bot's uploaded model, if it has one.
          pattern: ^[0-9a-fA-F]{64}$
        budget:
          oneOf:
          - $ref: '#/components/schemas/Budget'
            description: The bot's budget, which is empty if it is the default.
          - type: 'null'
        pace_ms:
          oneOf:
          - type: integer
            maximum: 3600000
            minimum: 0
          - type: 'null'
        ranked:
          type: boolean
          description: Whether the game counts for the leaderboard, or in a challenge for its standings.
        challenge:
          type: string
          format: uuid
          description: The challenge that the game is an attempt at, if it is one.
        assisted:
          type: boolean
          description: 'In a game that has assist: whether its player has used it, which has leaderboards of its own.'
        created_at:
          type: string
          format: date-time
        board:
          type: array
          items:
            type: array
            items:
              type: integer
              format: int64
              minimum: 0
          description: Rows of tile values, top first; 0 is empty.
        legal_moves:
          type: array
          items:
            $ref: '#/components/schemas/Twenty48Move'
        won:
          type: boolean
          description: Whether the target tile has been reached.
        rules:
          $ref: '#/components/schemas/Twenty48Rules'
        last:
          oneOf:
          - $ref: '#/components/schemas/Twenty48LastMove'
            description: Null at creation and after an undo.
          - type: 'null'
      required:
      - id
      - seq
      - score
      - move_count
      - over
      - player
      - bot
      - budget
      - pace_ms
      - ranked
      - created_at
      - board
      - legal_moves
      - won
      - rules
      - last
    Twenty48Step:
      type: object
      description: A move and the spawn that followed it.
      required:
      - move
      - spawn
      properties:
        move:
          $ref: '#/components/schemas/Twenty48Move'
          description: The way that the tiles slid.
        spawn:
          $ref: '#/components/schemas/Twenty48Spawn'
          description: The tile that then appeared.
    Twenty48UndoRequest:
      type: object
      properties:
        seq:
          type:
          - integer
          - 'null'
          format: int64
          description: The `seq` of the state that you acted on. With it, a retry is safe.
          minimum: 0
      additionalProperties: false
    Uploaded:
      type: object
      required:
      - model
      properties:
        model:
          type: string
          description: The SHA-256 of a model's file, in hex, as an upload or a job's result gives it.
          pattern: ^[0-9a-fA-F]{64}$
        bot:
          type:
          - string
          - 'null'
          description: The bot that it is for.
