// The live socket. It reconnects for as long as the page is open, whoever ended the connection.

import { io } from "../vendor/socket.io.esm.min.js";
import { ApiError, get } from "./api.js";
import { setOffsets } from "./time.js";

const RETRY_MS = 1000;

/** A restart of the service may have brought another zone, or newer rules. */
async function refreshOffsets() {
  try {
    setOffsets((await get("/offsets")).offsets);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
  }
}

/** Gives the socket. `onConnection(true)` comes on every connection: that is the time to emit `watch`. */
export function connect(onConnection) {
  const socket = io({
    transports: ["websocket"],
    reconnectionDelay: 300,
    reconnectionDelayMax: RETRY_MS,
    timeout: 4000,
  });
  const lost = () => {
    onConnection(false);
    if (!socket.active) setTimeout(comeBack, RETRY_MS);
  };
  // The service turned the socket away. If the login has ended, this call leads to the login page.
  const comeBack = async () => {
    try {
      await get("/api/tables");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    }
    socket.connect();
  };
  let wasConnected = false;
  socket.on("connect", () => {
    if (wasConnected) refreshOffsets();
    wasConnected = true;
    onConnection(true);
  });
  socket.on("disconnect", lost);
  socket.on("connect_error", lost);
  return socket;
}

/** Follows one table. Views can overtake commands' answers, so keep the one with the highest `version`. */
export function watchTable(table, onView, onConnection) {
  const socket = connect((online) => {
    if (online) socket.emit("watch", { table });
    onConnection(online);
  });
  socket.on("table", onView);
  return socket;
}
