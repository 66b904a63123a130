/** A WebSocket that comes back by itself. */

import { ROOT } from "./api.js";

const CONNECT_MS = 10_000;
/** The server sends a heartbeat every 15 s. */
const SILENCE_MS = 40_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const FINISHED = 1000;
const DELETED = 4404;

/** @typedef {"open" | "reconnecting" | "deleted"} Condition */

/**
 * @param {string} path Below `/v1/`.
 * @param {AbortSignal} signal
 * @param {(frame: any) => void} onFrame
 * @param {(condition: Condition) => void} onCondition
 * @returns {(message: object) => void} Sends a message, which is lost unless the socket is open.
 */
export function follow(path, signal, onFrame, onCondition) {
  const address = new URL(`v1/${path}`, ROOT);
  address.protocol = address.protocol.replace("http", "ws");
  let retryMs = FIRST_RETRY_MS;
  /** @type {WebSocket | undefined} */
  let latest;

  function connect() {
    if (signal.aborted) return;
    const socket = (latest = new WebSocket(address));
    let watchdog = setTimeout(reconnect, CONNECT_MS);

    function hangUp() {
      clearTimeout(watchdog);
      signal.removeEventListener("abort", hangUp);
      socket.onmessage = socket.onclose = null;
      // Closing a socket that is still connecting puts a warning in the console.
      socket.onopen = () => socket.close();
      if (socket.readyState === WebSocket.OPEN) socket.close();
    }

    function reconnect() {
      hangUp();
      onCondition("reconnecting");
      setTimeout(connect, retryMs * (1 + Math.random() / 2));
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    }

    function expectMore() {
      clearTimeout(watchdog);
      watchdog = setTimeout(reconnect, SILENCE_MS);
    }

    signal.addEventListener("abort", hangUp);
    socket.onopen = () => {
      expectMore();
      onCondition("open");
    };
    socket.onmessage = ({ data }) => {
      expectMore();
      retryMs = FIRST_RETRY_MS;
      onFrame(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      if (code === FINISHED || code === DELETED) hangUp();
      else reconnect();
      if (code === DELETED) onCondition("deleted");
    };
  }
  connect();
  return (message) => {
    if (latest?.readyState === WebSocket.OPEN) latest.send(JSON.stringify(message));
  };
}

/**
 * Draws only the latest value, once a frame, so that a fast game never builds up a backlog.
 * @template T
 * @param {(value: T) => void} draw
 * @returns {(value: T) => void}
 */
export function onceAFrame(draw) {
  let frame = 0;
  return (value) => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => draw(value));
  };
}
