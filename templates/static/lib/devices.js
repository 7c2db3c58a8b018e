// A device as the floor speaks of it. Its driver's name is for installers.

export const deviceName = ({ kind }) => kind[0].toUpperCase() + kind.slice(1);
