// A device as the floor speaks of it. Its driver's name is for installers.

export const deviceName = ({ kind }) => kind[0].toUpperCase() + kind.slice(1);

/** True if whatever reads the cards as they are dealt is offline. */
export const readerIsOffline = (view) => view.devices.some(({ kind, status }) => !["shuffler", "camera"].includes(kind) && status !== "online");
