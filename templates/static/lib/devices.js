// A device as the floor speaks of it. Its driver's name is for installers.

const NAMES = { beetek: "Shoe", angel_eye: "Shoe", zebra_ssi: "Scanner", dealing_window: "Window" };

export const deviceName = ({ driver }) => NAMES[driver] ?? driver[0].toUpperCase() + driver.slice(1).replaceAll("_", " ");
